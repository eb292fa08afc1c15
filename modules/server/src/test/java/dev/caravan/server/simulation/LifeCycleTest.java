package dev.caravan.server.simulation;

import static dev.caravan.server.simulation.TestJob.block;
import static dev.caravan.server.simulation.TestJob.job;
import static dev.caravan.server.simulation.TestJob.service;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.model.Id;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.alloc.Lineage;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.node.LastDrain;
import dev.caravan.model.node.Node;
import dev.caravan.model.node.NodeProfile;
import dev.caravan.model.variable.VariableKey;
import dev.caravan.model.variable.VariableLock;
import dev.caravan.model.version.JobStatus;
import dev.caravan.model.volume.VolumeClaim;
import dev.caravan.state.VolumeClaims;
import dev.caravan.state.command.AllocationCommand;
import dev.caravan.state.command.EvaluationCommand;
import dev.caravan.state.command.JobCommand;
import dev.caravan.state.command.NodeCommand;
import dev.caravan.state.command.VariableCommand;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LifeCycleTest {
    private final SimulatedCluster cluster = SimulatedCluster.withNodes(2);

    @Test
    void rescheduleDelaysDoubleAndTheJobIsNotDeadBetweenThem() {
        cluster.run(
                job("batch", "import")
                        .release("crash")
                        .inGroup(
                                block(
                                        "reschedule",
                                        "attempts = 2; interval = \"1h\"; delay = \"10s\"; delay_function = \"exponential\"; max_delay = \"1m\"")));
        cluster.advanceSeconds(5);
        assertThat(cluster.job("import").status()).isEqualTo(JobStatus.PENDING);
        cluster.advanceSeconds(60);
        assertThat(cluster.all("import").getLast().lineage().reschedules())
                .extracting(Lineage.RescheduleEvent::delay)
                .containsExactly(Duration.ofSeconds(10), Duration.ofSeconds(20));
        assertThat(cluster.all("import").get(1).nodeId())
                .isNotEqualTo(cluster.all("import").getFirst().nodeId());
        assertThat(cluster.job("import").status()).isEqualTo(JobStatus.DEAD);
    }

    @Test
    void scalingDownGivesUpFailedAllocationsFirst() {
        cluster.run(service("api").count(3));
        cluster.advanceSeconds(5);
        cluster.crash(cluster.live("api").stream()
                .filter(each -> each.index() == 0)
                .findFirst()
                .orElseThrow());
        cluster.submit(new JobCommand.ScaleJob(SimulatedCluster.key("api"), "g", 2, "", false, Map.of(), null, 0));
        cluster.advance(Duration.ofMinutes(2));
        assertThat(cluster.live("api")).extracting(Allocation::index).containsExactlyInAnyOrder(1, 2);
    }

    @Test
    void finishedBatchWorkIsNotRunAgainAfterCollectionOrANewNode() {
        cluster.run(job("batch", "work").count(3).size(900, 900).inGroup(block("constraint", "distinct_hosts = true")));
        cluster.run(job("sysbatch", "patch"));
        cluster.advanceSeconds(3);
        cluster.collectGarbage();
        cluster.addNode(1000, 1000, Map.of("rack", "r0"));
        cluster.advanceSeconds(10);
        assertThat(cluster.all("work")).hasSize(3).allMatch(each -> each.clientStatus() == ClientStatus.COMPLETE);
        assertThat(cluster.all("patch")).isEmpty();
    }

    @Test
    void drainedBatchWorkIsNotRunAgain() {
        cluster.run(job("batch", "once").release("hang"));
        Id node = cluster.live("once").getFirst().nodeId();
        cluster.submit(new NodeCommand.DrainNode(node, Duration.ofSeconds(10), false, Map.of()));
        cluster.advanceSeconds(5);
        assertThat(cluster.live("once")).hasSize(1);
        cluster.advanceSeconds(10);
        cluster.submit(new NodeCommand.EndDrain(node, LastDrain.Status.CANCELED, true, Map.of()));
        cluster.submit(new EvaluationCommand.EvaluateJob(SimulatedCluster.key("once"), false));
        assertThat(cluster.all("once")).hasSize(1).noneMatch(Allocation::isLive);
    }

    @Test
    void changeOfLeaderNeitherRepeatsNorShiftsALaunch() {
        cluster.run(job("batch", "nightly")
                .inJob(block("periodic", "crons = [\"5 9 * * *\"]; time_zone = \"Asia/Tokyo\"")));
        cluster.skip(Duration.ofMinutes(7));
        cluster.elect();
        cluster.advanceSeconds(2);
        cluster.elect();
        cluster.advanceSeconds(2);
        assertThat(cluster.state().childrenOf(SimulatedCluster.key("nightly")))
                .extracting(child -> child.job().id())
                .containsExactly("nightly/periodic-"
                        + Instant.parse("2030-01-01T00:05:00Z").getEpochSecond());
    }

    @Test
    void pausedServerDoesNotBlameItsNodes() {
        cluster.nodes.forEach(node -> node.connected = false);
        cluster.skip(Duration.ofMinutes(10));
        cluster.settle();
        assertThat(cluster.state().nodes().all()).allMatch(node -> node.status() == Node.Status.READY);
        cluster.advanceSeconds(25);
        assertThat(cluster.state().nodes().all()).allMatch(node -> node.status() == Node.Status.DOWN);
    }

    @Test
    void onlyOneOfTwoWritersWithTheSameCheckIndexWins() {
        cluster.run(service("shared"));
        long index = cluster.job("shared").spec().jobModifyIndex();
        cluster.propose(
                new JobCommand.RegisterJob(service("shared").release("mine").build(), null, index, 0));
        assertThatThrownBy(() -> cluster.propose(new JobCommand.RegisterJob(
                        service("shared").release("yours").build(), null, index, 0)))
                .hasMessageContaining("conflicting job modify index");
    }

    @Test
    void historyKeepsTheNewestTheTaggedAndTheLatestStable() {
        cluster.run(service("app"));
        cluster.advanceSeconds(5);
        for (int version = 1; version <= 10; version++) {
            cluster.run(service("app").release("hang" + version));
            if (version == 2)
                cluster.submit(new JobCommand.TagJobVersion(SimulatedCluster.key("app"), null, "golden", ""));
        }
        assertThat(cluster.job("app").versions())
                .extracting(each -> each.spec().version())
                .containsExactly(10L, 9L, 8L, 7L, 6L, 5L, 2L, 0L);
    }

    @Test
    void lockIsFreedOnlyAfterItsTimeToLiveAndItsDelay() {
        VariableKey key = new VariableKey("default", "leader");
        cluster.submit(new VariableCommand.AcquireLock(key, null, new VariableLock("mine", "10s", "5s")));
        cluster.advanceSeconds(14);
        assertThatThrownBy(() -> cluster.submit(
                        new VariableCommand.AcquireLock(key, null, new VariableLock("yours", "10s", "5s"))))
                .hasMessage("the variable is locked");
        cluster.advanceSeconds(2);
        assertThat(cluster.state().variables().at(key).metadata().lock()).isNull();
    }

    @ParameterizedTest
    @ValueSource(ints = {-2, 2})
    void jumpOfTheClockByHoursMovesALocksEndBySecondsAtMost(int hours) {
        VariableKey key = new VariableKey("default", "leader");
        cluster.submit(new VariableCommand.AcquireLock(key, null, new VariableLock("mine", "10s", "5s")));
        cluster.jumpClock(Duration.ofHours(hours));
        cluster.advanceSeconds(12);
        assertThat(cluster.state().variables().at(key).metadata().lock()).isNotNull();
        cluster.advanceSeconds(4);
        assertThat(cluster.state().variables().at(key).metadata().lock()).isNull();
    }

    @Test
    void failureWithNoTimeOfItsOwnIsNotPostponedForEver() {
        cluster.run(service("api"));
        cluster.advanceSeconds(5);
        Allocation first = cluster.live("api").getFirst();
        cluster.propose(new AllocationCommand.ReportAllocations(
                first.nodeId(), Map.of(first.id(), first.report().withStatus(ClientStatus.FAILED))));
        cluster.skip(Duration.ofSeconds(1));
        cluster.settle();
        cluster.advanceSeconds(30);
        assertThat(cluster.live("api")).hasSize(1);
    }

    @Test
    void stickyVolumeOnAPurgedNodeBlocksItsAllocationWithoutFailingTheEvaluation() {
        SimulatedNode home = cluster.nodes.getFirst();
        home.profile =
                home.profile.withHostVolumes(Map.of("data", new NodeProfile.HostVolume("data", "/data", false, null)));
        cluster.submit(new NodeCommand.RegisterNode(home.profile));
        cluster.run(
                service("db").inGroup(block("volume \"data\"", "type = \"host\"; source = \"data\"; sticky = true")));
        cluster.submit(new NodeCommand.PurgeNode(home.id()));
        assertThat(cluster.state().evaluationsOf(SimulatedCluster.key("db")))
                .extracting(Evaluation::status)
                .contains(Evaluation.Status.BLOCKED)
                .doesNotContain(Evaluation.Status.FAILED);
    }

    @Test
    void claimHoldsARestartedJobToItsVolumeUntilItIsReleased() {
        for (SimulatedNode node : cluster.nodes) {
            node.profile = node.profile.withHostVolumes(
                    Map.of("data", new NodeProfile.HostVolume("data", "/data", false, null)));
            cluster.submit(new NodeCommand.RegisterNode(node.profile));
        }
        TestJob job =
                service("db").inGroup(block("volume \"data\"", "type = \"host\"; source = \"data\"; sticky = true"));
        cluster.run(job);
        Allocation first = cluster.live("db").getFirst();
        cluster.submit(new JobCommand.DeregisterJob(SimulatedCluster.key("db"), false, false, 0));
        cluster.advanceSeconds(5);
        cluster.submit(new NodeCommand.SetNodeEligibility(first.nodeId(), Node.Eligibility.INELIGIBLE));

        cluster.run(job);
        assertThat(cluster.live("db")).isEmpty();
        assertThat(VolumeClaims.all(cluster.state()))
                .extracting(VolumeClaim::allocId)
                .containsExactly(first.id());

        cluster.submit(new AllocationCommand.ReleaseVolumes(first.id()));
        assertThat(cluster.live("db"))
                .singleElement()
                .extracting(Allocation::nodeId)
                .isNotEqualTo(first.nodeId());
    }

    @Test
    void scalingKeepsToTheLimitOnAJobsCount() {
        cluster.run(job("batch", "work"));
        var scale = new JobCommand.ScaleJob(SimulatedCluster.key("work"), "g", 11, "", false, Map.of(), null, 10);
        assertThatThrownBy(() -> cluster.submit(scale)).hasMessageContaining("job_max_count: 11 > 10");
    }

    @Test
    void lostAllocationKeepsItsIndexAboveAGap() {
        cluster.run(service("api").count(2));
        cluster.advanceSeconds(5);
        cluster.crash(cluster.live("api").stream()
                .filter(each -> each.index() == 0)
                .findFirst()
                .orElseThrow());
        cluster.run(service("api").count(1));
        cluster.advanceSeconds(5);
        Allocation survivor = cluster.live("api").getFirst();
        cluster.nodeOf(survivor).connected = false;
        cluster.advanceSeconds(30);
        assertThat(cluster.live("api")).singleElement().satisfies(successor -> {
            assertThat(successor.index()).isEqualTo(1);
            assertThat(successor.lineage().previous()).isEqualTo(survivor.id());
        });
    }
}
