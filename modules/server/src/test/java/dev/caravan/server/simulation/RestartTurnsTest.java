package dev.caravan.server.simulation;

import static dev.caravan.server.simulation.TestJob.block;
import static dev.caravan.server.simulation.TestJob.service;
import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.model.Id;
import dev.caravan.model.alloc.AllocReport;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.RestartRequest;
import dev.caravan.state.Feature;
import dev.caravan.state.command.AllocationCommand;
import dev.caravan.state.command.ClusterCommand;
import dev.caravan.state.command.NodeCommand;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The servers' side of {@code change_max_parallel}. */
class RestartTurnsTest {
    private final SimulatedCluster cluster = SimulatedCluster.withNodes(3);

    @BeforeEach
    void allowTheLatestFeatures() {
        cluster.submit(new ClusterCommand.RaiseFeatureLevel(Feature.LATEST_LEVEL));
    }

    private void start(String inGroup) {
        cluster.run(service("web")
                .count(3)
                .inGroup(block("constraint", "distinct_hosts = true"))
                .inGroup(inGroup));
        cluster.advanceSeconds(10);
    }

    private void report(Allocation allocation, @Nullable RestartRequest request) {
        AllocReport report = cluster.state().allocations().at(allocation.id()).report();
        cluster.submit(new AllocationCommand.ReportAllocations(
                allocation.nodeId(), Map.of(allocation.id(), report.withRestartRequest(request))));
    }

    /** Each asks, a second after the last. */
    private List<Allocation> changeTemplate(int maxParallel) {
        List<Allocation> all = cluster.live("web");
        for (Allocation allocation : all) {
            report(allocation, new RestartRequest(cluster.now(), cluster.now(), maxParallel));
            cluster.advanceSeconds(1);
        }
        return all;
    }

    private List<Id> restarting() {
        return cluster.live("web").stream()
                .filter(Allocation::hasRestartTurn)
                .map(Allocation::id)
                .toList();
    }

    private void crash(Allocation allocation) {
        cluster.crash(cluster.state().allocations().at(allocation.id()));
    }

    @Test
    void aTurnPassesOnOnlyWhenItIsGivenBackUnderAnyLeader() {
        start("");
        List<Allocation> line = changeTemplate(2);
        cluster.elect();
        cluster.advanceSeconds(5);
        assertThat(restarting()).containsExactly(line.get(0).id(), line.get(1).id());

        report(line.get(1), null);
        assertThat(restarting()).containsExactly(line.get(0).id(), line.get(2).id());
    }

    @Test
    void aDeadNodesTurnIsOverOnceItsSuccessorIsHealthy() {
        start("");
        cluster.addNode(1000, 1000, Map.of());
        List<Allocation> line = changeTemplate(1);
        cluster.submit(new NodeCommand.PurgeNode(line.getFirst().nodeId()));
        assertThat(cluster.live("web")).hasSize(3);
        assertThat(restarting()).isEmpty();

        cluster.advanceSeconds(5);
        assertThat(restarting()).containsExactly(line.get(1).id());
    }

    @Test
    void aDisconnectedNodeLosesItsTurnAndDoesNotComeBackWithIt() {
        start(block("disconnect", "lost_after = \"1h\"; replace = false"));
        List<Allocation> line = changeTemplate(1);
        cluster.nodeOf(line.getFirst()).connected = false;
        cluster.advanceSeconds(90);
        assertThat(restarting()).containsExactly(line.get(1).id());

        cluster.nodeOf(line.getFirst()).connected = true;
        cluster.advanceSeconds(10);
        assertThat(restarting()).containsExactly(line.get(1).id());
    }

    @Test
    void aCopyThatFailsForGoodStopsThatChangeButNotTheNext() {
        start(block("reschedule", "attempts = 0; unlimited = false"));
        List<Allocation> line = changeTemplate(1);
        crash(line.getFirst());
        cluster.advanceSeconds(60);
        assertThat(restarting()).isEmpty();

        changeTemplate(1);
        assertThat(restarting()).containsExactly(line.get(1).id());
    }

    @Test
    void aFailedCopyStopsTheChangeThoughANewerVersionWaitsForAnotherJob() {
        start(block("reschedule", "attempts = 0; unlimited = false"));
        cluster.run(service("web").inJob("after \"migrate\" {}"));
        crash(changeTemplate(1).getFirst());
        cluster.advanceSeconds(5);
        assertThat(restarting()).isEmpty();
    }

    @Test
    void anInheritedTurnThatIsOverDoesNotReviveWithAnUpdateInPlace() {
        start("");
        cluster.addNode(1000, 1000, Map.of());
        List<Allocation> line = changeTemplate(1);
        cluster.submit(new NodeCommand.PurgeNode(line.getFirst().nodeId()));
        cluster.advanceSeconds(5);
        report(cluster.live("web").getLast(), new RestartRequest(cluster.now(), cluster.now(), 1));

        cluster.run(service("web")
                .count(3)
                .inGroup(block("constraint", "distinct_hosts = true"))
                .inJob("priority = 60"));
        assertThat(cluster.liveVersions("web")).containsExactly(1L, 1L, 1L);
        assertThat(restarting()).containsExactly(line.get(1).id());
    }
}
