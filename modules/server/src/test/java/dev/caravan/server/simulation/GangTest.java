package dev.caravan.server.simulation;

import static dev.caravan.server.simulation.TestJob.block;
import static dev.caravan.server.simulation.TestJob.service;
import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.model.eval.SchedulerConfiguration;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.state.command.ClusterCommand;
import dev.caravan.state.command.JobCommand;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class GangTest {
    private static TestJob gang(int count, int memoryMb) {
        return service("mpi").inJob("gang = true").count(count).size(10, memoryMb);
    }

    @Test
    void placesNothingUntilAllFitsAndThenAllInOnePlan() {
        SimulatedCluster cluster = Placing.cluster(2);
        cluster.run(gang(3, 600));
        assertThat(cluster.all("mpi")).isEmpty();
        assertThat(cluster.state().deploymentsOf(SimulatedCluster.key("mpi"))).isEmpty();
        assertThat(Placing.blocked(cluster, "mpi").queuedAllocations()).containsEntry("g", 3);
        assertThat(Placing.blocked(cluster, "mpi").failedGroups().get("g").gang())
                .contains("2 of the 3");

        cluster.elect();
        cluster.addNode(1000, 1000, Map.of());
        assertThat(cluster.live("mpi")).hasSize(3);
        assertThat(cluster.live("mpi").stream()
                        .map(each -> each.origin().createIndex())
                        .distinct())
                .hasSize(1);
    }

    @Test
    void evictsOnlyIfThatMakesRoomForAll() {
        SimulatedCluster cluster = Placing.cluster(2);
        cluster.submit(new ClusterCommand.ConfigureScheduler(
                SchedulerConfiguration.DEFAULT.withPreemptionConfig(
                        new SchedulerConfiguration.Preemption(true, true, true, true)),
                null));
        cluster.run(service("low").inJob("priority = 10").count(2).size(10, 900));
        cluster.run(gang(3, 600));
        assertThat(cluster.live("low")).hasSize(2);
        cluster.run(gang(2, 600));
        assertThat(cluster.live("low")).isEmpty();
        assertThat(cluster.live("mpi")).hasSize(2);
    }

    @Test
    void isUpdatedAllAtOnceOrLeftAsItIs() {
        SimulatedCluster cluster = Placing.cluster(2);
        cluster.run(gang(4, 400));
        cluster.advanceSeconds(4);
        cluster.run(gang(3, 700));
        cluster.advanceSeconds(4);
        assertThat(cluster.liveVersions("mpi")).containsExactly(0L, 0L, 0L, 0L);
        cluster.run(gang(4, 500));
        assertThat(cluster.liveVersions("mpi")).containsExactly(2L, 2L, 2L, 2L);
    }

    @Test
    void lostMembersAreReplacedTogetherWhileTheRestRun() {
        SimulatedCluster cluster = Placing.cluster(2);
        cluster.run(gang(4, 500));
        cluster.advanceSeconds(4);
        cluster.nodes.getFirst().connected = false;
        cluster.addNode(1000, 500, Map.of());
        cluster.advanceSeconds(60);
        assertThat(Placing.perNode(cluster, "mpi")).containsOnly(Map.entry("n1", 2L));
        cluster.addNode(1000, 500, Map.of());
        assertThat(cluster.live("mpi")).hasSize(4);
    }

    @Test
    void aGroupDoesNotTakeTheOnlyNodeThatSuitsALaterOne() {
        SimulatedCluster cluster = Placing.cluster(2);
        TaskGroup anywhere = gang(1, 600).build().taskGroups().getFirst().withName("a");
        Job picky = gang(1, 600)
                .inGroup(block("constraint", "attribute = \"${meta.rack}\"; value = \"r0\""))
                .build();
        cluster.submit(new JobCommand.RegisterJob(
                picky.withTaskGroups(List.of(anywhere, picky.taskGroups().getFirst())), null, null, 0));
        assertThat(Placing.perNode(cluster, "mpi")).containsOnly(Map.entry("n0", 1L), Map.entry("n1", 1L));
    }
}
