package dev.caravan.server.simulation;

import static dev.caravan.server.simulation.TestJob.service;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.model.Id;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.deployment.Deployment;
import dev.caravan.model.service.ServiceRegistration;
import dev.caravan.state.command.DeploymentCommand;
import dev.caravan.state.command.NodeCommand;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DeploymentTest {
    private final SimulatedCluster cluster = SimulatedCluster.withNodes(3);

    private void establish(int count) {
        cluster.run(service("web").count(count).serving(""));
        cluster.advanceSeconds(5);
        assertThat(cluster.deployment("web").status()).isEqualTo(Deployment.Status.SUCCESSFUL);
    }

    private static TestJob next(String release, int count, String update) {
        return service("web").release(release).count(count).serving("").update(update);
    }

    @Test
    void rollingUpdateReplacesMaxParallelAtATime() {
        establish(5);
        cluster.run(next("v2", 5, "max_parallel = 2"));
        assertThat(cluster.liveVersions("web")).containsExactly(0L, 0L, 0L, 1L, 1L);
        cluster.advanceSeconds(10);
        assertThat(cluster.liveVersions("web")).containsOnly(1L).hasSize(5);
        assertThat(cluster.job("web").current().stable()).isTrue();
    }

    @Test
    void changeThatTasksCannotSeeKeepsTheAllocations() {
        establish(2);
        List<Id> before = cluster.live("web").stream().map(Allocation::id).toList();
        cluster.run(next("v1", 2, "max_parallel = 2").inJob("priority = 70"));
        assertThat(cluster.live("web")).extracting(Allocation::id).isEqualTo(before);
        assertThat(cluster.liveVersions("web")).containsOnly(1L);
    }

    @Test
    void promotedCanariesLeaveIndexesFromZeroToCount() {
        establish(2);
        cluster.run(next("v2", 5, "canary = 2; auto_promote = true"));
        assertThat(cluster.liveVersions("web")).containsExactly(0L, 0L, 1L, 1L);
        cluster.advanceSeconds(10);
        assertThat(cluster.live("web")).extracting(Allocation::index).containsExactlyInAnyOrder(0, 1, 2, 3, 4);
    }

    @Test
    void allocationLostWhileACanaryWaitsIsReplacedByTheOldVersion() {
        establish(3);
        cluster.run(next("v2", 3, "canary = 1"));
        cluster.advanceSeconds(5);
        cluster.nodeOf(cluster.live("web").getFirst()).connected = false;
        cluster.advanceSeconds(30);
        assertThat(cluster.liveVersions("web")).containsExactly(0L, 0L, 0L, 1L);
    }

    @Test
    void drainAfterAFailedCanaryDoesNotBringTheFailedVersionBack() {
        establish(2);
        cluster.run(next("crash", 2, "canary = 1; progress_deadline = \"0s\""));
        cluster.advanceSeconds(5);
        assertThat(cluster.deployment("web").status()).isEqualTo(Deployment.Status.FAILED);
        cluster.collectGarbage();
        cluster.submit(new NodeCommand.DrainNode(
                cluster.live("web").getFirst().nodeId(), Duration.ofMinutes(1), false, Map.of()));
        cluster.advanceSeconds(10);
        assertThat(cluster.liveVersions("web")).containsExactly(0L, 0L);
    }

    @Test
    void healthyCanaryMayBePromotedLongAfterTheProgressDeadline() {
        establish(2);
        cluster.run(next("v2", 2, "canary = 1"));
        cluster.advance(Duration.ofMinutes(20));
        cluster.submit(new DeploymentCommand.PromoteDeployment(
                cluster.deployment("web").id(), List.of()));
        cluster.advanceSeconds(10);
        assertThat(cluster.deployment("web").status()).isEqualTo(Deployment.Status.SUCCESSFUL);
    }

    @Test
    void stalledDeploymentRevertsAtItsDeadlineButNotWhilePaused() {
        establish(2);
        cluster.run(next("hang", 2, "auto_revert = true"));
        Id stalled = cluster.deployment("web").id();
        cluster.submit(new DeploymentCommand.PauseDeployment(stalled, true));
        cluster.advance(Duration.ofMinutes(15));
        cluster.submit(new DeploymentCommand.PauseDeployment(stalled, false));
        cluster.advance(Duration.ofMinutes(9));
        assertThat(cluster.deployment("web").status()).isEqualTo(Deployment.Status.RUNNING);
        cluster.advance(Duration.ofMinutes(2));
        assertThat(cluster.state().deployments().at(stalled).statusDescription())
                .isEqualTo("Failed due to progress deadline - rolling back to job version 0");
        assertThat(cluster.liveVersions("web")).containsExactly(2L, 2L);
    }

    @Test
    void serviceFollowsItsAllocationOffASilentNode() {
        establish(1);
        Allocation first = cluster.live("web").getFirst();
        cluster.nodeOf(first).connected = false;
        cluster.advanceSeconds(30);
        assertThat(cluster.state().allocations().at(first.id()).clientStatus()).isEqualTo(ClientStatus.LOST);
        assertThat(cluster.state().instancesOf("default", "web"))
                .extracting(ServiceRegistration::allocId)
                .containsExactly(cluster.live("web").getFirst().id());
    }

    @Test
    void autoPromotionWaitsForTheCanariesThemselves() {
        cluster.run(TestJob.job("system", "logs").update("max_parallel = 3"));
        cluster.advanceSeconds(5);
        cluster.run(TestJob.job("system", "logs").release("v2").update("canary = 30; auto_promote = true"));
        SimulatedNode slow = cluster.nodeOf(cluster.live("logs").stream()
                .filter(Allocation::isCanary)
                .findFirst()
                .orElseThrow());
        slow.connected = false;
        cluster.addNode(1000, 1000, Map.of());
        cluster.advanceSeconds(5);
        assertThat(cluster.deployment("logs").awaitsPromotion()).isTrue();
        slow.connected = true;
        cluster.advanceSeconds(15);
        assertThat(cluster.deployment("logs").status()).isEqualTo(Deployment.Status.SUCCESSFUL);
    }

    @Test
    void allocationAboveAGapInTheIndexesIsReplacedWhileACanaryWaits() {
        establish(2);
        cluster.crash(cluster.live("web").getFirst());
        cluster.run(service("web").serving(""));
        cluster.advanceSeconds(5);
        Allocation survivor = cluster.live("web").getFirst();
        assertThat(survivor.index()).isEqualTo(1);
        cluster.run(next("v2", 1, "canary = 1"));
        cluster.nodeOf(survivor).connected = false;
        cluster.advanceSeconds(30);
        assertThat(cluster.liveVersions("web")).containsExactly(1L, 2L);
    }

    @Test
    void canaryLostAfterALongWaitIsReplacedInsteadOfFailingTheDeployment() {
        establish(2);
        cluster.run(next("v2", 2, "canary = 1"));
        cluster.advance(Duration.ofMinutes(11));
        cluster.nodeOf(cluster.live("web").getLast()).connected = false;
        cluster.advanceSeconds(40);
        assertThat(cluster.deployment("web").status()).isEqualTo(Deployment.Status.RUNNING);
        assertThat(cluster.liveVersions("web")).containsExactly(0L, 0L, 1L);
    }

    @Test
    void moreCanariesThanAJobMayHaveAllocationsAreRefused() {
        assertThatThrownBy(() -> next("v2", 1, "canary = 2000000000").build()).hasMessageContaining("job_max_count");
    }

    @Test
    void systemRolloutPassesOverANodeWhereTheNewVersionDoesNotFit() {
        for (int full = 0; full < 3; full++) {
            SimulatedCluster three = SimulatedCluster.withNodes(3);
            three.run(service("filler")
                    .size(10, 800)
                    .inJob(TestJob.block(
                            "constraint", "attribute = \"${node.unique.name}\"; value = \"n" + full + "\"")));
            three.run(TestJob.job("system", "logs").update("max_parallel = 1"));
            three.advanceSeconds(5);
            three.run(TestJob.job("system", "logs").size(100, 500).update("max_parallel = 1"));
            three.advanceSeconds(10);
            assertThat(three.liveVersions("logs")).containsExactly(0L, 1L, 1L);
        }
    }
}
