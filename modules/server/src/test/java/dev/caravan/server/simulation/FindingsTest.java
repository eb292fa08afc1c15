package dev.caravan.server.simulation;

import static dev.caravan.server.simulation.TestJob.job;
import static dev.caravan.server.simulation.TestJob.service;
import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.model.Id;
import dev.caravan.model.alloc.AllocReport;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.alloc.RestartRequest;
import dev.caravan.model.deployment.Deployment;
import dev.caravan.model.eval.SchedulerConfiguration;
import dev.caravan.model.node.Node;
import dev.caravan.state.Feature;
import dev.caravan.state.command.AllocationCommand;
import dev.caravan.state.command.ClusterCommand;
import dev.caravan.state.command.DeploymentCommand;
import dev.caravan.state.command.EvaluationCommand;
import dev.caravan.state.command.JobCommand;
import dev.caravan.state.command.NodeCommand;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Faults that the {@link Simulation} found, each in its shortest form. */
class FindingsTest {
    private final SimulatedCluster cluster = SimulatedCluster.withNodes(2);

    @Test
    void crashingSystemJobThatIsBlockedElsewhereIsNotReplacedWithoutEnd() {
        cluster.run(service("filler").size(900, 900));
        cluster.run(job("system", "logs").release("crash").size(500, 500).update("max_parallel = 0"));
        cluster.advanceSeconds(20);
        assertThat(cluster.all("logs")).extracting(Allocation::clientStatus).containsExactly(ClientStatus.FAILED);
        cluster.submit(new EvaluationCommand.EvaluateJob(SimulatedCluster.key("logs"), false));
        assertThat(cluster.live("logs")).hasSize(1);
    }

    @Test
    void nodeThatJoinsDoesNotLetAnUnhealthySystemDeploymentOutliveItsDeadline() {
        cluster.run(job("system", "logs")
                .update("max_parallel = 2; healthy_deadline = \"20s\"; progress_deadline = \"30s\""));
        cluster.crash(cluster.live("logs").getFirst());
        cluster.addNode(1000, 1000, Map.of());
        cluster.advanceSeconds(40);
        assertThat(cluster.deployment("logs").status()).isEqualTo(Deployment.Status.FAILED);
    }

    @Test
    void newBatchVersionRunsThoughADrainCutsOffTheOldOneAtThatMoment() {
        cluster.run(job("batch", "work").release("hang"));
        Id node = cluster.live("work").getFirst().nodeId();
        cluster.propose(new JobCommand.RegisterJob(job("batch", "work").build(), null, null, 0));
        cluster.propose(new NodeCommand.DrainNode(node, Duration.ofSeconds(-1), false, Map.of()));
        cluster.skip(Duration.ofSeconds(1));
        cluster.work(0);
        cluster.settle();
        assertThat(cluster.liveVersions("work")).containsExactly(1L);
    }

    @Test
    void heartbeatJustAfterTheClockIsSetBackKeepsItsNodeUp() {
        cluster.advanceSeconds(1);
        cluster.jumpClock(Duration.ofMinutes(-2));
        cluster.advanceSeconds(1);
        assertThat(cluster.state().nodes().all()).allMatch(node -> node.status() == Node.Status.READY);
    }

    @Test
    void lastHeartbeatJustAfterTheClockIsSetForwardDoesNotKeepItsNodeUpForLong() {
        cluster.jumpClock(Duration.ofHours(2));
        cluster.advanceSeconds(1);
        cluster.nodes.forEach(node -> node.connected = false);
        cluster.advance(Duration.ofMinutes(6));
        assertThat(cluster.state().nodes().all()).allMatch(node -> node.status() == Node.Status.DOWN);
    }

    @Test
    void heartbeatBetweenTwoJumpsThatCancelOutKeepsItsNodeUp() {
        cluster.advanceSeconds(1);
        cluster.jumpClock(Duration.ofMinutes(-2));
        cluster.nodes.forEach(node -> cluster.hear(node.profile));
        cluster.jumpClock(Duration.ofMinutes(2));
        cluster.nodes.forEach(node -> node.connected = false);

        cluster.advanceSeconds(2);

        assertThat(cluster.state().nodes().all()).allMatch(node -> node.status() == Node.Status.READY);
    }

    @Test
    void copyThatOutlivesItsPurgedJobStillGetsItsTurnToRestart() {
        cluster.submit(new ClusterCommand.RaiseFeatureLevel(Feature.LATEST_LEVEL));
        cluster.run(service("web"));
        cluster.advanceSeconds(5);
        Allocation old = cluster.live("web").getFirst();
        cluster.propose(new JobCommand.DeregisterJob(old.jobKey(), true, false, 0));
        cluster.run(service("web").release("v2").update("canary = 1"));

        var request = new RestartRequest(cluster.now(), cluster.now(), 1);
        cluster.submit(new AllocationCommand.ReportAllocations(
                old.nodeId(), Map.of(old.id(), old.report().withRestartRequest(request))));

        assertThat(cluster.state().allocations().at(old.id()).hasRestartTurn()).isTrue();
    }

    @Test
    void blockedJobEvictsOneWhosePriorityIsLowered() {
        letServicesEvict();
        cluster.run(service("low").count(2).size(900, 900));
        cluster.advanceSeconds(5);
        cluster.run(service("web").size(900, 900));
        assertThat(cluster.live("web")).isEmpty();

        cluster.run(service("low").count(2).size(900, 900).inJob("priority = 10"));

        assertThat(cluster.live("web")).hasSize(1);
    }

    @Test
    void versionThatRunsOnBehindAHeldOneEvictsWithThePriorityOfThatOne() {
        letServicesEvict();
        cluster.submit(new ClusterCommand.RaiseFeatureLevel(Feature.LATEST_LEVEL));
        cluster.run(service("held").count(2).size(900, 900).inJob("priority = 80"));
        cluster.advanceSeconds(5);
        cluster.run(service("held")
                .count(2)
                .size(900, 900)
                .inJob("priority = 20")
                .inJob(TestJob.block("after \"absent\"", "status = \"complete\"")));

        cluster.run(service("web").size(900, 900));
        cluster.advanceSeconds(5);

        assertThat(cluster.all("web")).singleElement().matches(Allocation::isLive);
        assertThat(cluster.live("held")).hasSize(1);
    }

    @Test
    void oldVersionThatFillsAGapGoesToANewNodeThatOnlyItSuits() {
        loseOneOfTwoWhileTheNextVersionFitsNowhere("canary = 1");

        cluster.addNode(1000, 1000, Map.of());

        assertThat(cluster.liveVersions("web")).containsExactly(0L, 0L);
    }

    @Test
    void pauseLetsTheOldVersionFillAGapThatTheNewOneCouldNot() {
        loseOneOfTwoWhileTheNextVersionFitsNowhere("canary = 0");
        cluster.addNode(1000, 1000, Map.of());
        assertThat(cluster.liveVersions("web")).containsExactly(0L);

        cluster.submit(
                new DeploymentCommand.PauseDeployment(cluster.deployment("web").id(), true));

        assertThat(cluster.liveVersions("web")).containsExactly(0L, 0L);
    }

    private void loseOneOfTwoWhileTheNextVersionFitsNowhere(String update) {
        cluster.run(service("web").count(2).size(900, 900));
        cluster.advanceSeconds(15);
        cluster.run(service("web")
                .count(2)
                .release("v2")
                .update(update)
                .inGroup(TestJob.block("constraint", "attribute = \"${meta.rack}\"; value = \"absent\"")));
        cluster.nodes.getFirst().connected = false;
        cluster.submit(new NodeCommand.PurgeNode(cluster.nodes.getFirst().id()));
    }

    @Test
    void rolloutAndDrainGoOnAfterTheClockIsSetBack() {
        cluster.run(service("web").count(2).update("min_healthy_time = \"1s\""));
        cluster.advanceSeconds(10);
        Id node = cluster.live("web").getFirst().nodeId();
        cluster.submit(new NodeCommand.DrainNode(node, Duration.ofHours(9), false, Map.of()));
        cluster.run(service("web").count(2).release("v2").update("min_healthy_time = \"1s\""));

        cluster.jumpClock(Duration.ofHours(-2));
        cluster.advanceSeconds(40);

        assertThat(cluster.deployment("web").status()).isEqualTo(Deployment.Status.SUCCESSFUL);
        assertThat(cluster.state().nodes().at(node).drain()).isFalse();
    }

    @Test
    void deploymentEndsThoughItsLastPlanPlacesAGroupThatHasNoPartInIt() {
        SimulatedCluster cluster = SimulatedCluster.withNodes(1);
        TestJob logs = job("system", "logs").inJob(service("logs").asGroup("h"));
        cluster.run(logs);
        cluster.advanceSeconds(15);
        Allocation other = cluster.live("logs").stream()
                .filter(each -> each.taskGroup().equals("h"))
                .findFirst()
                .orElseThrow();
        cluster.propose(new JobCommand.RegisterJob(logs.release("v2").build(), null, null, 0));
        cluster.crash(other);
        assertThat(cluster.deployment("logs").taskGroups()).containsOnlyKeys("g");

        cluster.advanceSeconds(15);

        assertThat(cluster.liveVersions("logs")).containsExactly(1L, 1L);
        assertThat(cluster.deployment("logs").status()).isEqualTo(Deployment.Status.SUCCESSFUL);
    }

    @Test
    void systemJobWhoseOldCopiesAreGoneGetsItsCanariesOnANewNode() {
        cluster.run(job("system", "logs"));
        cluster.advanceSeconds(15);
        cluster.run(job("system", "logs").release("v2").size(1500, 1500).update("canary = 50; auto_promote = true"));
        for (SimulatedNode node : cluster.nodes) {
            node.connected = false;
            cluster.submit(new NodeCommand.PurgeNode(node.id()));
        }

        cluster.addNode(2000, 2000, Map.of());
        cluster.advanceSeconds(15);

        assertThat(cluster.deployment("logs").status()).isEqualTo(Deployment.Status.SUCCESSFUL);
    }

    @Test
    void leaderWhoseTurnsAreSlowStillMissesANodeInGoodTime() {
        cluster.advanceSeconds(1);
        for (int turn = 0; turn < 10; turn++) {
            cluster.skip(Duration.ofSeconds(3));
            cluster.settle();
        }
        assertThat(cluster.state().nodes().all()).allMatch(node -> node.status() == Node.Status.DOWN);
    }

    @Test
    void blockedUpdateGoesOnWithACopyThatTurnsUnhealthyOnTheOnlyNodeThatSuitsIt() {
        String apart = TestJob.block("constraint", "distinct_hosts = true");
        cluster.run(service("web").count(2).release("hang").inGroup(apart));
        cluster.advanceSeconds(3);
        Allocation second = cluster.live("web").stream()
                .filter(each -> each.index() == 1)
                .findFirst()
                .orElseThrow();
        String rack = cluster.nodeOf(second).profile.meta().get("rack");
        cluster.run(service("web")
                .count(2)
                .inGroup(apart)
                .inGroup(TestJob.block("constraint", "attribute = \"${meta.rack}\"; value = \"" + rack + "\"")));
        assertThat(cluster.liveVersions("web")).containsExactly(0L, 0L);

        var unhealthy = new AllocReport.Health(second.deploymentId(), false, cluster.now());
        cluster.submit(new AllocationCommand.ReportAllocations(
                second.nodeId(), Map.of(second.id(), second.report().withHealth(unhealthy))));

        assertThat(cluster.liveVersions("web")).containsExactly(0L, 1L);
    }

    @Test
    void rescheduledCopyThatJoinsADeploymentDoesNotMakeUpForAnUnhealthyOne() {
        TestJob web = service("web")
                .count(2)
                .update("healthy_deadline = \"20s\"; progress_deadline = \"30s\"")
                .inGroup(TestJob.block("reschedule", "delay = \"5s\"; delay_function = \"constant\""));
        cluster.run(web);
        cluster.advanceSeconds(5);
        cluster.crash(cluster.live("web").getFirst());
        cluster.run(web.inJob("priority = 60"));
        Allocation updated = cluster.live("web").getFirst();
        var unhealthy = new AllocReport.Health(updated.deploymentId(), false, cluster.now());
        cluster.submit(new AllocationCommand.ReportAllocations(
                updated.nodeId(), Map.of(updated.id(), updated.report().withHealth(unhealthy))));
        assertThat(cluster.deployment("web").taskGroups().get("g").desiredTotal())
                .isOne();

        cluster.advanceSeconds(60);

        assertThat(cluster.deployment("web").status()).isEqualTo(Deployment.Status.FAILED);
    }

    private void letServicesEvict() {
        var preemption = new SchedulerConfiguration.Preemption(true, true, true, true);
        cluster.submit(new ClusterCommand.ConfigureScheduler(
                SchedulerConfiguration.DEFAULT.withPreemptionConfig(preemption), null));
    }
}
