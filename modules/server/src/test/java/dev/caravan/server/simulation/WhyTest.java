package dev.caravan.server.simulation;

import static dev.caravan.server.simulation.TestJob.block;
import static dev.caravan.server.simulation.TestJob.job;
import static dev.caravan.server.simulation.TestJob.service;
import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.model.view.JobDiagnosis;
import dev.caravan.model.view.JobDiagnosis.NodeSet;
import java.util.List;
import org.junit.jupiter.api.Test;

class WhyTest {
    private static final String IN_R1 = block("constraint", "attribute = \"${meta.rack}\"; value = \"r1\"");

    private final SimulatedCluster cluster = Placing.cluster(4);

    private JobDiagnosis.Group why(String job) {
        return Placing.why(cluster, job, null).groups().getFirst();
    }

    @Test
    void likeNodesShareTheirFirstFailingRuleAndTheSmallestChangeWorks() {
        cluster.run(service("big").count(3).size(100, 600).inGroup(IN_R1));
        assertThat(why("big").unplaced()).isEqualTo(1);
        assertThat(why("big").nodes())
                .containsExactly(
                        new NodeSet(2, List.of("n1", "n3"), "memory", "600 MiB", "400 MiB free"),
                        new NodeSet(2, List.of("n0", "n2"), "constraint", "${meta.rack} = r1", "r0"));
        assertThat(why("big").smallestChange())
                .isEqualTo(
                        "To fit on node n1: lower the group's memory from 600 to 400 MiB, or free 200 MiB of memory");
        cluster.run(service("less").size(100, 400).inGroup(IN_R1));
        assertThat(cluster.live("less")).hasSize(1);
    }

    @Test
    void theSmallestChangeNamesAllThatTheNodeLacks() {
        cluster.run(service("big").size(1200, 1500).inGroup(IN_R1));
        JobDiagnosis onOne =
                Placing.why(cluster, "big", cluster.nodes.getFirst().id());
        assertThat(onOne.groups().getFirst().smallestChange())
                .contains("n0", "constraint", "from 1200 to 1000 MHz", "add 500 MiB");
        assertThat(onOne.withoutNodeDetails().toString()).doesNotContain("n0", "r0", "1000");
    }

    @Test
    void aLackOfCoresDoesNotHideALackOfMemory() {
        cluster.run(service("big")
                .inGroup(block(
                        "task \"pinned\"",
                        "driver = \"raw_exec\";" + block("resources", "cores = 64; memory = 1400"))));
        assertThat(why("big").smallestChange()).contains("of cores", "add 500 MiB of memory");
    }

    @Test
    void aSystemJobIsExplainedOnTheNodesThatLackIt() {
        cluster.run(job("system", "agent").inGroup(IN_R1));
        assertThat(why("agent").nodes()).extracting(NodeSet::names).containsExactly(List.of("n0", "n2"));
    }

    @Test
    void reasonsOtherThanRoomAreGiven() {
        cluster.run(service("web").release("crash"));
        cluster.advanceSeconds(3);
        assertThat(why("web").reasons()).singleElement().asString().startsWith("1 failed, to be replaced at");
        Placing.stop(cluster, "web");
        assertThat(Placing.why(cluster, "web", null).reasons()).containsExactly("The job is stopped");
        cluster.run(service("app").inJob("after \"db\" {}"));
        assertThat(Placing.why(cluster, "app", null).reasons())
                .singleElement()
                .asString()
                .contains("waiting for job \"db\"");
    }
}
