package dev.caravan.server.simulation;

import static dev.caravan.server.simulation.SimulatedCluster.key;
import static dev.caravan.server.simulation.TestJob.block;
import static dev.caravan.server.simulation.TestJob.job;
import static dev.caravan.server.simulation.TestJob.service;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.model.Bytes;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.node.Node;
import dev.caravan.model.version.JobStatus;
import dev.caravan.state.command.AllocationCommand;
import dev.caravan.state.command.EvaluationCommand;
import dev.caravan.state.command.JobCommand;
import dev.caravan.state.command.NodeCommand;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JobOrderTest {
    private static final String NOT_IN_R1 =
            block("constraint", "attribute = \"${meta.rack}\"; operator = \"!=\"; value = \"r1\"");

    private final SimulatedCluster cluster = Placing.cluster(2);

    private static TestJob after(TestJob job, String other, String settings) {
        return job.inJob(block("after \"" + other + "\"", settings));
    }

    private static TestJob app() {
        return after(service("app"), "migrate", "");
    }

    @Test
    void waitsThroughAMissingAFailedAndARerunPrerequisite() {
        cluster.run(app());
        assertThat(cluster.job("app").status()).isEqualTo(JobStatus.PENDING);
        assertThat(cluster.job("app").statusDescription())
                .isEqualTo("waiting for job \"migrate\" to be complete (it is not registered)");
        cluster.run(job("batch", "migrate").release("crash"));
        cluster.advanceSeconds(20);
        assertThat(cluster.job("app").statusDescription()).contains("it has failed");
        assertThat(cluster.all("app")).isEmpty();

        cluster.elect();
        cluster.run(job("batch", "migrate"));
        cluster.advanceSeconds(4);
        assertThat(cluster.live("app")).hasSize(1);
        assertThat(cluster.job("app").statusDescription()).isEmpty();
    }

    @Test
    void healthyMeansRolledOut() {
        cluster.run(service("db").release("hang"));
        cluster.run(after(service("app"), "db", "status = \"healthy\""));
        cluster.advanceSeconds(5);
        assertThat(cluster.all("app")).isEmpty();
        cluster.run(service("db"));
        cluster.advanceSeconds(5);
        assertThat(cluster.live("app")).hasSize(1);
    }

    @Test
    void timeoutCountsFromSubmissionWhoeverLeadsAndRunningAgainRenewsIt() {
        TestJob app = after(service("app"), "migrate", "timeout = \"10s\"");
        cluster.run(app);
        cluster.advanceSeconds(6);
        cluster.elect();
        cluster.advanceSeconds(3);
        assertThat(cluster.job("app").isWaiting()).isTrue();
        cluster.advanceSeconds(2);
        assertThat(cluster.job("app").status()).isEqualTo(JobStatus.DEAD);
        assertThat(cluster.state().evaluationsOf(key("app")).getLast().status()).isEqualTo(Evaluation.Status.FAILED);

        cluster.run(job("batch", "migrate"));
        cluster.advanceSeconds(4);
        assertThat(cluster.all("app")).isEmpty();
        cluster.run(app);
        assertThat(cluster.live("app")).hasSize(1);
    }

    @Test
    void theRunningVersionIsKeptWholeWhileTheNextWaits() {
        cluster.run(job("batch", "migrate"));
        cluster.run(app().count(2));
        cluster.advanceSeconds(8);
        cluster.run(job("batch", "migrate").release("hang"));
        cluster.run(app().release("v2"));
        cluster.crash(cluster.live("app").getFirst());
        cluster.advanceSeconds(35);
        assertThat(cluster.liveVersions("app")).containsExactly(0L, 0L);
        cluster.run(job("batch", "migrate").release("v3"));
        cluster.advanceSeconds(8);
        assertThat(cluster.liveVersions("app")).containsExactly(1L);
    }

    @Test
    void scalingWaitsForNothingAndThePrerequisiteOutlivesGarbageCollection() {
        cluster.run(job("batch", "migrate"));
        cluster.run(app());
        cluster.advanceSeconds(8);
        cluster.collectGarbage();
        assertThat(cluster.job("migrate").status()).isEqualTo(JobStatus.DEAD);
        cluster.submit(new JobCommand.DeregisterJob(key("migrate"), true, false, 0));
        cluster.run(app().count(3));
        assertThat(cluster.live("app")).hasSize(3);
    }

    @Test
    void childrenWaitEachAndAParentStandsForItsLatestChild() {
        cluster.run(job("batch", "extract").inJob("parameterized {}"));
        cluster.run(after(job("batch", "report").inJob("parameterized {}"), "extract", ""));
        cluster.submit(new JobCommand.DispatchJob(key("report"), "report/dispatch-1", Map.of(), Bytes.EMPTY, "", 0));
        assertThat(cluster.job("report/dispatch-1").statusDescription()).contains("it has launched nothing yet");
        cluster.submit(new JobCommand.DispatchJob(key("extract"), "extract/dispatch-1", Map.of(), Bytes.EMPTY, "", 0));
        cluster.advanceSeconds(4);
        assertThat(cluster.all("report/dispatch-1")).hasSize(1);
    }

    @Test
    void theJobThatWouldCloseACycleIsRefused() {
        cluster.run(after(service("a"), "b", ""));
        cluster.run(after(service("b"), "c", ""));
        assertThatThrownBy(() -> cluster.run(after(service("c"), "a", "")))
                .hasMessageContaining("cycle: c after a after b after c");
    }

    @Test
    void aDrainKeepsThePaceOfTheVersionThatRuns() {
        cluster.run(service("app").count(4).inGroup(NOT_IN_R1));
        cluster.advanceSeconds(8);
        cluster.run(app().count(1));
        cluster.addNode(1000, 1000, Map.of("rack", "r2"));

        cluster.submit(new NodeCommand.DrainNode(cluster.nodes.getFirst().id(), Duration.ofHours(1), false, Map.of()));
        assertThat(cluster.live("app").stream().filter(Allocation::isHealthy)).hasSize(3);
        cluster.advanceSeconds(30);
        assertThat(Placing.perNode(cluster, "app")).containsOnly(Map.entry("n2", 4L));
    }

    @Test
    void whatTheRunningVersionHasLostComesBackWhereOnlyThatVersionMayRun() {
        cluster.run(service("app").inGroup(NOT_IN_R1));
        cluster.advanceSeconds(8);
        cluster.run(app().inGroup(block("constraint", "attribute = \"${meta.rack}\"; value = \"r9\"")));
        cluster.nodes.getFirst().connected = false;
        cluster.advanceSeconds(90);
        assertThat(cluster.live("app")).isEmpty();

        cluster.addNode(1000, 1000, Map.of("rack", "r2"));
        assertThat(cluster.liveVersions("app")).containsExactly(0L);
    }

    @Test
    void garbageCollectionDoesNotMakeTheRunningVersionsFinishedWorkRunAgain() {
        cluster.run(job("batch", "work")
                .count(2)
                .release("hang")
                .inGroup(block("reschedule", "attempts = 0; unlimited = false")));
        cluster.advanceSeconds(2);
        cluster.crash(cluster.live("work").getFirst());
        cluster.run(after(job("batch", "work"), "migrate", ""));

        cluster.collectGarbage();
        assertThat(cluster.all("work")).hasSize(2);
        cluster.submit(new EvaluationCommand.EvaluateJob(key("work"), false));
        assertThat(cluster.live("work")).hasSize(1);
    }

    @Test
    void aStoppedVersionStaysStoppedHoweverManyWaitAfterIt() {
        cluster.run(service("app"));
        cluster.advanceSeconds(4);
        cluster.crash(cluster.live("app").getFirst());
        Placing.stop(cluster, "app");
        for (int version = 2; version < 10; version++) cluster.run(app().release("v" + version));

        cluster.advanceSeconds(40);
        assertThat(cluster.live("app")).isEmpty();
    }

    @Test
    void sysbatchWorkOfAnOlderVersionIsNotRunAgainWhileANewerOneIsHeld() {
        cluster.run(job("sysbatch", "sweep").release("hang"));
        cluster.advanceSeconds(2);
        Allocation finished = cluster.live("sweep").getFirst();
        cluster.submit(new AllocationCommand.ReportAllocations(
                finished.nodeId(), Map.of(finished.id(), finished.report().withStatus(ClientStatus.COMPLETE))));
        cluster.nodes.forEach(
                node -> cluster.submit(new NodeCommand.SetNodeEligibility(node.id(), Node.Eligibility.INELIGIBLE)));
        cluster.addNode(1000, 1000, Map.of());
        cluster.run(job("sysbatch", "sweep").release("hang2"));
        cluster.run(after(job("sysbatch", "sweep").release("hang3"), "absent", ""));

        cluster.submit(new NodeCommand.SetNodeEligibility(finished.nodeId(), Node.Eligibility.ELIGIBLE));

        assertThat(cluster.live("sweep"))
                .filteredOn(each -> each.nodeId().equals(finished.nodeId()))
                .extracting(each -> each.spec().version())
                .containsExactly(1L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"system", "sysbatch"})
    void aJobThatWasScaledToNothingStaysSoWhileItsNextVersionIsHeld(String type) {
        cluster.run(job(type, "sweep").release("hang"));
        cluster.advanceSeconds(2);
        cluster.run(job(type, "sweep").release("hang").count(0));
        cluster.advanceSeconds(2);

        cluster.run(after(job(type, "sweep").release("hang"), "absent", ""));

        assertThat(cluster.live("sweep")).isEmpty();
    }
}
