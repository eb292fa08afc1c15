package dev.caravan.node;

import static dev.caravan.node.TestJobs.allocation;
import static dev.caravan.node.TestJobs.job;
import static dev.caravan.node.TestJobs.task;
import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.model.Id;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.alloc.Lineage;
import dev.caravan.node.allocation.LocalAllocation;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class DisksTest {
    private static final String MIGRATE = "'EphemeralDisk': {'Migrate': true},";

    @Test
    void diskFollowsItsAllocationToAnotherNodeWithModesAndLinksButNoSecrets(@TempDir Path here, @TempDir Path there)
            throws Exception {
        String writer =
                "echo a > local/f; chmod 751 local/f; ln -s /nowhere local/link; mkfifo local/pipe; echo b > ../alloc/data/f; echo c > secrets/f";
        String reader = "echo $(cat local/f ../alloc/data/f; stat -c %a local/f; readlink local/link; ls secrets)";
        try (var from = new TestNode(here);
                var to = new TestNode(there)) {
            to.disks = (id, out) -> {
                LocalAllocation source = from.node().allocation(id).orElseThrow();
                source.awaitEnd();
                source.writeDisk(out);
            };
            Allocation old = from.server.assign(allocation(job("batch", MIGRATE, task("t", writer, ""))));
            from.server.awaitStatus(old, ClientStatus.COMPLETE);

            to.awaitOutput(to.server.assign(heirOf(old.id(), reader)), "a b 751 /nowhere api.sock\n");
        }
    }

    @Test
    void taskStartsWithAnEmptyDiskAndSaysSoIfTheOldNodeIsDown(@TempDir Path folder) throws Exception {
        try (var rig = new TestNode(folder)) {
            Allocation heir = rig.server.assign(heirOf(Id.hashOf("gone"), "true"));

            assertThat(TestNode.events(rig.server.awaitStatus(heir, ClientStatus.COMPLETE)))
                    .anyMatch(event -> event.contains("empty disk") && event.contains("its node is down"));
        }
    }

    private static Allocation heirOf(Id previous, String script) {
        return allocation(job("batch", MIGRATE, task("t", script, "")))
                .withLineage(Lineage.NONE.withPrevious(previous));
    }
}
