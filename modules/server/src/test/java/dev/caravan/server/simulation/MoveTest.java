package dev.caravan.server.simulation;

import static dev.caravan.server.simulation.SimulatedCluster.key;
import static dev.caravan.server.simulation.TestJob.block;
import static dev.caravan.server.simulation.TestJob.service;
import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.node.LastDrain;
import dev.caravan.model.view.Rebalance;
import dev.caravan.scheduler.Rebalancing;
import dev.caravan.state.Moves;
import dev.caravan.state.command.DeploymentCommand;
import dev.caravan.state.command.MoveCommand;
import dev.caravan.state.command.NodeCommand;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class MoveTest {
    private static final String SURGE = block("migrate", "surge = 1");
    private static final String SPREAD = block("spread", "attribute = \"${meta.rack}\"");

    private final SimulatedCluster cluster = Placing.cluster(1);

    private void start(TestJob job) {
        cluster.run(job);
        cluster.advanceSeconds(4);
    }

    private void drainFirstNode(Duration deadline) {
        cluster.submit(new NodeCommand.DrainNode(cluster.nodes.getFirst().id(), deadline, false, Map.of()));
    }

    private List<Rebalance.Move> rebalance() {
        List<Rebalance.Move> moves =
                Rebalancing.of(cluster.state(), cluster.job("web")).moves();
        cluster.submit(new MoveCommand.QueueMoves(
                key("web"),
                cluster.job("web").spec().jobModifyIndex(),
                moves.stream().collect(Collectors.toMap(Rebalance.Move::allocId, Rebalance.Move::toNodeId))));
        return moves;
    }

    /** With a new leader every second. */
    private void assertThroughout(int leastHealthy, int mostRunning) {
        for (int second = 0; second < 20; second++) {
            assertThat(cluster.live("web").stream().filter(Allocation::isHealthy))
                    .hasSizeGreaterThanOrEqualTo(leastHealthy);
            assertThat(cluster.all("web").stream()
                            .filter(each -> !each.clientStatus().hasEnded()))
                    .hasSizeLessThanOrEqualTo(mostRunning);
            cluster.elect();
            cluster.advanceSeconds(1);
        }
    }

    @Test
    void aDrainWithSurgeNeverRunsShort() {
        start(service("web").count(3).inGroup(SURGE));
        cluster.addNode(1000, 1000, Map.of());
        drainFirstNode(Duration.ofHours(1));
        assertThroughout(3, 4);
        assertThat(Placing.perNode(cluster, "web")).containsOnly(Map.entry("n1", 3L));
        assertThat(cluster.state().nodes().at(cluster.nodes.getFirst().id()).drain())
                .isFalse();
    }

    @Test
    void withNoRoomTheOldCopyServesUntilTheDeadline() {
        start(service("web").inGroup(SURGE));
        drainFirstNode(Duration.ofSeconds(10));
        cluster.advanceSeconds(8);
        assertThat(cluster.live("web")).hasSize(1);
        cluster.advanceSeconds(4);
        assertThat(cluster.live("web")).isEmpty();
    }

    @Test
    void aDrainThatEndsLeavesWhatHasNotMoved() {
        start(service("web").inGroup(SURGE));
        drainFirstNode(Duration.ofHours(1));
        cluster.submit(
                new NodeCommand.EndDrain(cluster.nodes.getFirst().id(), LastDrain.Status.CANCELED, false, Map.of()));
        cluster.advanceSeconds(1);
        cluster.addNode(1000, 1000, Map.of());
        cluster.advanceSeconds(5);
        assertThat(cluster.all("web")).hasSize(1);
    }

    @Test
    void aFailedSuccessorIsRescheduledWhileTheOldCopyServes() {
        start(service("web").inGroup(SURGE));
        Allocation old = cluster.live("web").getFirst();
        cluster.addNode(1000, 1000, Map.of());
        drainFirstNode(Duration.ofHours(1));
        cluster.crash(cluster.live("web").getLast());
        cluster.advanceSeconds(20);
        assertThat(cluster.live("web")).extracting(Allocation::id).containsExactly(old.id());
        cluster.advanceSeconds(20);
        assertThat(Placing.perNode(cluster, "web")).containsOnly(Map.entry("n1", 1L));
    }

    @Test
    void rebalanceMakesTheFewestMovesAtThePaceOfMigrate() {
        start(service("web").count(6).inGroup(SPREAD));
        cluster.addNode(1000, 1000, Map.of("rack", "r1"));
        cluster.addNode(1000, 1000, Map.of("rack", "r2"));
        assertThat(rebalance()).hasSize(4);
        assertThroughout(5, 7);
        assertThat(Placing.perNode(cluster, "web").values()).containsExactly(2L, 2L, 2L);
        assertThat(rebalance()).isEmpty();
    }

    @Test
    void rebalanceFollowsAnAffinityAsFarAsThereIsRoom() {
        start(service("web")
                .count(3)
                .inGroup(SURGE)
                .inGroup(block("affinity", "attribute = \"${meta.rack}\"; value = \"r1\"")));
        cluster.addNode(1000, 1000, Map.of("rack", "r2"));
        assertThat(rebalance()).isEmpty();
        cluster.addNode(1000, 200, Map.of("rack", "r1"));
        assertThat(rebalance()).hasSize(2);
        assertThroughout(3, 4);
        assertThat(Placing.perNode(cluster, "web")).containsOnly(Map.entry("n0", 1L), Map.entry("n2", 2L));
    }

    @Test
    void aFailedSuccessorCallsTheRebalanceOff() {
        start(service("web").count(4).inGroup(SURGE).inGroup(SPREAD));
        cluster.addNode(1000, 1000, Map.of("rack", "r1"));
        rebalance();
        cluster.advanceSeconds(1);
        cluster.crash(cluster.live("web").getLast());
        cluster.advanceSeconds(40);
        assertThat(Placing.perNode(cluster, "web")).containsOnly(Map.entry("n0", 4L));
        assertThat(cluster.live("web"))
                .noneMatch(each -> each.isSuperseded() || each.intent().awaitsMove());
    }

    @Test
    void aDrainThatEndsTakesBackAMoveWhoseSuccessorIsAiling() {
        start(service("web").inGroup(SURGE).inGroup(block("reschedule", "attempts = 0; unlimited = false")));
        Allocation old = cluster.live("web").getFirst();
        cluster.addNode(1000, 1000, Map.of());
        drainFirstNode(Duration.ofHours(1));
        cluster.crash(cluster.live("web").getLast());
        cluster.submit(new NodeCommand.EndDrain(old.nodeId(), LastDrain.Status.CANCELED, false, Map.of()));
        cluster.advanceSeconds(2);
        assertThat(cluster.live("web"))
                .singleElement()
                .matches(each -> each.id().equals(old.id())
                        && !each.isSuperseded()
                        && !each.intent().awaitsMove());
    }

    @Test
    void aJobThatAFailedDeploymentLeftShortIsNotRebalanced() {
        start(service("web").count(4).size(400, 400).inGroup(SPREAD));
        cluster.submit(
                new DeploymentCommand.FailDeployment(cluster.deployment("web").id(), "by hand", false));
        assertThat(Moves.objectionToRebalancing(cluster.state(), cluster.job("web")))
                .contains("the deployment of its current version has failed");
    }
}
