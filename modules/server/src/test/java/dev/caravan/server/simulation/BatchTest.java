package dev.caravan.server.simulation;

import static dev.caravan.server.simulation.SimulatedCluster.key;
import static dev.caravan.server.simulation.TestJob.block;
import static dev.caravan.server.simulation.TestJob.job;
import static dev.caravan.server.simulation.TestJob.service;
import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.model.Bytes;
import dev.caravan.model.version.JobStatus;
import dev.caravan.model.version.StoredJob;
import dev.caravan.model.view.JobOutcome;
import dev.caravan.model.view.JobOutcome.Status;
import dev.caravan.state.Feature;
import dev.caravan.state.JobOutcomes;
import dev.caravan.state.command.AllocationCommand;
import dev.caravan.state.command.ClusterCommand;
import dev.caravan.state.command.EvaluationCommand;
import dev.caravan.state.command.JobCommand;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The queue of {@code max_running}, the memory of {@code keep_runs}, and the outcomes that {@code -wait} follows. */
class BatchTest {
    private static final String NO_RETRY = block("reschedule", "attempts = 0; unlimited = false");

    private final SimulatedCluster cluster = SimulatedCluster.withNodes(2);

    @BeforeEach
    void allowTheLatestFeatures() {
        cluster.submit(new ClusterCommand.RaiseFeatureLevel(Feature.LATEST_LEVEL));
    }

    private static TestJob parameterized(String settings) {
        return job("batch", "work").release("hang").inGroup(NO_RETRY).inJob(block("parameterized", settings));
    }

    private void dispatch(String... names) {
        for (String name : names)
            cluster.submit(new JobCommand.DispatchJob(key("work"), "work/" + name, Map.of(), Bytes.EMPTY, "", 0));
    }

    private List<String> children(Predicate<StoredJob> wanted) {
        return cluster.state()
                .childrenOf(key("work"))
                .filter(wanted)
                .map(child -> child.job().id().substring("work/".length()))
                .toList();
    }

    private List<String> running() {
        return children(child -> child.status() == JobStatus.RUNNING);
    }

    private void fail(String child) {
        cluster.crash(cluster.live("work/" + child).getFirst());
    }

    private JobOutcome outcome(String job) {
        return JobOutcomes.of(cluster.state(), cluster.job(job));
    }

    @Test
    void childrenStartInTheOrderOfDispatchUnderAnyLeader() {
        cluster.run(parameterized("max_running = 2"));
        dispatch("e", "d", "c", "b", "a");
        assertThat(running()).containsExactly("d", "e");
        assertThat(outcome("work/b").queuePosition()).isEqualTo(2);
        assertThat(outcome("work").queued()).isEqualTo(3);

        cluster.submit(new EvaluationCommand.EvaluateJob(key("work/a"), false));
        cluster.elect();
        fail("d");
        assertThat(running()).containsExactly("c", "e");

        cluster.submit(new JobCommand.DeregisterJob(key("work/b"), false, false, 0));
        fail("e");
        assertThat(running()).containsExactly("a", "c");
        assertThat(outcome("work/b").status()).isEqualTo(Status.STOPPED);
    }

    @Test
    void aChildThatWaitsToBeRescheduledKeepsItsPlace() {
        cluster.run(job("batch", "work").release("hang").inJob(block("parameterized", "max_running = 1")));
        dispatch("a", "b");
        fail("a");

        assertThat(outcome("work/a").description()).isEqualTo("1 failed, waiting to reschedule");
        assertThat(children(StoredJob::isQueued)).containsExactly("b");
    }

    @Test
    void theQueueFollowsItsParentsLimitOutlivesAStopAndEndsWithAPurge() {
        cluster.run(parameterized("max_running = 1"));
        dispatch("a", "b", "c", "d");
        cluster.run(parameterized("max_running = 2"));
        assertThat(running()).containsExactly("a", "b");

        cluster.submit(new JobCommand.DeregisterJob(key("work"), false, false, 0));
        cluster.collectGarbage();
        fail("a");
        assertThat(running()).containsExactly("b", "c");

        cluster.submit(new JobCommand.DeregisterJob(key("work"), true, false, 0));
        assertThat(running()).containsExactly("b", "c");
        assertThat(cluster.job("work/d").status()).isEqualTo(JobStatus.DEAD);
    }

    @Test
    void theLatestFinishedChildrenOutliveGarbageCollection() {
        cluster.run(parameterized("keep_runs = 2"));
        dispatch("d", "c", "b", "a");
        List.of("b", "c", "d").forEach(this::fail);
        cluster.collectGarbage();

        assertThat(children(_ -> true)).containsExactly("a", "b", "c");
        assertThat(outcome("work/c").failures()).hasSize(1);
    }

    @Test
    void batchWorkIsCompleteOnlyIfAllOfItSucceeded() {
        cluster.run(job("batch", "retried").count(2));
        cluster.run(job("batch", "partly").count(2).inGroup(NO_RETRY));
        cluster.run(job("sysbatch", "everywhere"));
        cluster.crash(cluster.live("retried").getFirst());
        cluster.crash(cluster.live("partly").getFirst());
        assertThat(outcome("partly").status()).isEqualTo(Status.RUNNING);
        cluster.advanceSeconds(20);

        assertThat(outcome("retried").status()).isEqualTo(Status.COMPLETE);
        assertThat(outcome("everywhere").status()).isEqualTo(Status.COMPLETE);
        assertThat(outcome("partly").status()).isEqualTo(Status.FAILED);
        assertThat(outcome("partly").description()).isEqualTo("1 of 2 allocations did not succeed");
    }

    @Test
    void workThatADrainCutsOffHasFailed() {
        cluster.run(job("batch", "cut").release("hang"));
        cluster.submit(new AllocationCommand.DrainAllocations(
                List.of(cluster.live("cut").getFirst().id())));
        cluster.advanceSeconds(3);

        assertThat(outcome("cut").status()).isEqualTo(Status.FAILED);
    }

    @Test
    void aRolloutThatWasRevertedHasFailedThoughTheJobIsHealthyAgain() {
        cluster.run(service("web").update("auto_revert = true; progress_deadline = \"0s\""));
        cluster.advanceSeconds(5);
        cluster.run(service("web")
                .update("auto_revert = true; progress_deadline = \"0s\"")
                .release("crash"));
        long broken = cluster.job("web").spec().jobModifyIndex();
        cluster.advanceSeconds(30);

        assertThat(outcome("web").status()).isEqualTo(Status.HEALTHY);
        assertThat(JobOutcomes.of(cluster.state(), cluster.job("web"), broken).status())
                .isEqualTo(Status.FAILED);
    }

    @Test
    void aRolloutThatAWaitingVersionReplacesIsOver() {
        cluster.run(service("web").release("hang"));
        long first = cluster.job("web").spec().jobModifyIndex();
        cluster.run(service("web").inJob("after \"migrate\" {}"));

        assertThat(outcome("web").status()).isEqualTo(Status.PENDING);
        assertThat(JobOutcomes.of(cluster.state(), cluster.job("web"), first).status())
                .isEqualTo(Status.STOPPED);
    }
}
