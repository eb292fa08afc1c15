package dev.caravan.server.simulation;

import static dev.caravan.server.simulation.TestJob.block;
import static dev.caravan.server.simulation.TestJob.job;
import static dev.caravan.server.simulation.TestJob.service;
import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.alloc.StatusChange;
import dev.caravan.model.deployment.Deployment;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.node.Node;
import dev.caravan.state.command.AllocationCommand;
import dev.caravan.state.command.EvaluationCommand;
import dev.caravan.state.command.NodeCommand;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DisconnectTest {
    /** Long enough for a node to be missed, and then for a reschedule delay. */
    private static final int OUTAGE_SECONDS = 30;

    private final SimulatedCluster cluster = SimulatedCluster.withNodes(2);

    private static TestJob disconnecting(TestJob job, String rules) {
        return job.inGroup(block("disconnect", rules));
    }

    private static TestJob web(String rules) {
        return disconnecting(service("web"), rules)
                .serving("")
                .inGroup(block("reschedule", "delay = \"5s\"; delay_function = \"constant\"; unlimited = true"));
    }

    /** Runs the job, and cuts off the node of its first allocation. */
    private Allocation cutOff(TestJob job, String id) {
        cluster.run(job);
        cluster.advanceSeconds(5);
        Allocation original = cluster.live(id).getFirst();
        cluster.nodeOf(original).connected = false;
        cluster.advanceSeconds(OUTAGE_SECONDS);
        return original;
    }

    private void reconnect(Allocation allocation) {
        cluster.nodeOf(allocation).connected = true;
        cluster.advanceSeconds(10);
    }

    private Allocation latest(Allocation allocation) {
        return cluster.state().allocations().at(allocation.id());
    }

    private Node.Status nodeStatus(Allocation allocation) {
        return cluster.state().nodes().at(allocation.nodeId()).status();
    }

    @ParameterizedTest
    @CsvSource({"keep_original, true", "keep_replacement, false", "longest_running, true", "best_score, true"})
    void reconcileDecidesWhichOneStays(String strategy, boolean originalStays) {
        Allocation original = cutOff(web("lost_after = \"1h\"; reconcile = \"" + strategy + "\""), "web");
        assertThat(nodeStatus(original)).isEqualTo(Node.Status.DISCONNECTED);
        assertThat(cluster.live("web"))
                .extracting(Allocation::clientStatus)
                .containsExactly(ClientStatus.UNKNOWN, ClientStatus.RUNNING);
        assertThat(cluster.state().instancesOf("default", "web")).hasSize(2);
        Allocation replacement = cluster.live("web").getLast();

        reconnect(original);

        assertThat(cluster.live("web"))
                .extracting(Allocation::id)
                .containsExactly((originalStays ? original : replacement).id());
        assertThat(latest(original).outages())
                .extracting(StatusChange::value)
                .containsExactly(ClientStatus.UNKNOWN, ClientStatus.RUNNING);
    }

    @Test
    void longestRunningCountsFromTheLastRestart() {
        Allocation original = cutOff(web("lost_after = \"1h\"; reconcile = \"longest_running\""), "web");
        cluster.submit(new NodeCommand.RegisterNode(cluster.nodeOf(original).profile));
        cluster.submit(new AllocationCommand.ReportAllocations(
                original.nodeId(),
                Map.of(original.id(), original.report().withTaskStates(SimulatedNode.started(cluster.now())))));

        assertThat(cluster.live("web"))
                .extracting(each -> each.lineage().previous())
                .containsExactly(original.id());
    }

    @Test
    void anOriginalThatStayedIsRescheduledWhenItFails() {
        Allocation original = cutOff(web("lost_after = \"1h\"; reconcile = \"keep_original\""), "web");
        reconnect(original);
        cluster.crash(latest(original));
        assertThat(cluster.live("web")).isEmpty();
        cluster.advanceSeconds(10);
        assertThat(cluster.live("web"))
                .extracting(each -> each.lineage().previous())
                .containsExactly(original.id());
    }

    @Test
    void aNewerVersionBeatsKeepOriginal() {
        String rules = "lost_after = \"1h\"; reconcile = \"keep_original\"";
        Allocation original = cutOff(web(rules), "web");
        cluster.run(web(rules).release("v2"));
        cluster.advanceSeconds(10);
        assertThat(cluster.deployment("web").status()).isEqualTo(Deployment.Status.SUCCESSFUL);
        reconnect(original);
        assertThat(cluster.liveVersions("web")).containsExactly(1L);
    }

    @Test
    void lostAfterRunsOutAcrossAChangeOfLeader() {
        Allocation original = cutOff(web("lost_after = \"1m\"; reconcile = \"keep_original\""), "web");
        cluster.elect();
        cluster.advanceSeconds(40);
        assertThat(latest(original).isUnknown()).isTrue();
        cluster.advanceSeconds(20);
        assertThat(latest(original).clientStatus()).isEqualTo(ClientStatus.LOST);
        assertThat(nodeStatus(original)).isEqualTo(Node.Status.DOWN);
        reconnect(original);
        assertThat(cluster.all("web")).extracting(Allocation::isLive).containsExactly(false, true);
    }

    @Test
    void withoutReplaceOnlyAnOperatorGivesItUp() {
        String rules = "lost_after = \"1m\"; replace = false";
        Allocation original = cutOff(web(rules), "web");
        cluster.run(web(rules).release("v2"));
        cluster.advanceSeconds(120);
        cluster.collectGarbage();
        assertThat(nodeStatus(original)).isEqualTo(Node.Status.DOWN);
        assertThat(cluster.all("web")).extracting(Allocation::clientStatus).containsExactly(ClientStatus.UNKNOWN);

        cluster.submit(new AllocationCommand.StopAllocation(original.id(), false));
        assertThat(cluster.all("web"))
                .extracting(Allocation::clientStatus)
                .containsExactly(ClientStatus.LOST, ClientStatus.PENDING);
    }

    @Test
    void aShortOutageCallsOffTheReplacement() {
        Allocation original = cutOff(disconnecting(service("web"), "lost_after = \"1h\""), "web");
        assertThat(latest(original).lineage().followupEvalId()).isNotNull();
        reconnect(original);
        assertThat(cluster.state().evaluationsOf(original.jobKey())).noneMatch(Evaluation::isOpen);
        assertThat(cluster.all("web")).extracting(Allocation::clientStatus).containsExactly(ClientStatus.RUNNING);
    }

    @Test
    void aFencedAllocationIsReplacedOnlyOnceItsNodeHasStoppedIt() {
        cutOff(web("stop_on_client_after = \"1m\""), "web");
        cluster.collectGarbage();
        cluster.advanceSeconds(40);
        assertThat(cluster.all("web")).extracting(Allocation::clientStatus).containsExactly(ClientStatus.LOST);
        cluster.advanceSeconds(20);
        assertThat(cluster.live("web")).hasSize(1);
    }

    @Test
    void aSystemJobIsUpdatedOnANodeOnceThatIsBack() {
        Allocation original = cutOff(disconnecting(job("system", "logs"), "lost_after = \"1h\""), "logs");
        cluster.run(disconnecting(job("system", "logs"), "lost_after = \"1h\"").release("v2"));
        cluster.advanceSeconds(10);
        assertThat(cluster.liveVersions("logs")).containsExactly(0L, 1L);
        reconnect(original);
        assertThat(cluster.liveVersions("logs")).containsExactly(1L, 1L);
    }

    @Test
    void drainingADisconnectedNodeEndsWithoutIt() {
        Allocation original = cutOff(web("lost_after = \"1h\""), "web");
        cluster.submit(new NodeCommand.DrainNode(original.nodeId(), Duration.ofHours(1), false, Map.of()));
        cluster.advanceSeconds(3);
        assertThat(cluster.state().nodes().at(original.nodeId()).drain()).isFalse();
        assertThat(cluster.all("web"))
                .extracting(Allocation::clientStatus)
                .containsExactly(ClientStatus.LOST, ClientStatus.RUNNING);
    }

    @Test
    void batchWorkThatIsBackRunsOnThoughADrainCutOffItsReplacement() {
        Allocation original =
                cutOff(disconnecting(job("batch", "work").release("hang"), "lost_after = \"1h\""), "work");
        cluster.advanceSeconds(10);
        Allocation replacement = cluster.live("work").getLast();
        assertThat(replacement.id()).isNotEqualTo(original.id());
        cluster.submit(new NodeCommand.DrainNode(replacement.nodeId(), Duration.ofSeconds(-1), false, Map.of()));
        reconnect(original);

        cluster.submit(new EvaluationCommand.EvaluateJob(original.jobKey(), false));

        assertThat(cluster.live("work")).extracting(Allocation::id).containsExactly(original.id());

        cluster.addNode(1000, 1000, Map.of());
        cluster.submit(new NodeCommand.PurgeNode(original.nodeId()));

        assertThat(cluster.live("work")).hasSize(1);
    }

    @Test
    void isReplacedWhenItsNodeComesBackAndFallsSilentBeforeReportingOnIt() {
        Allocation original = cutOff(
                disconnecting(service("web"), "lost_after = \"1h\"")
                        .inGroup(block("reschedule", "delay = \"20s\"; delay_function = \"constant\"")),
                "web");
        cluster.hear(cluster.nodeOf(original).profile);
        cluster.advanceSeconds(15);
        assertThat(cluster.all("web")).hasSize(1);

        cluster.advanceSeconds(OUTAGE_SECONDS);

        assertThat(latest(original).isSuperseded()).isTrue();
    }
}
