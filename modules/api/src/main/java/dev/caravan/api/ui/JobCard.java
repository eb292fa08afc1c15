package dev.caravan.api.ui;

import dev.caravan.model.codec.UnixNanos;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.version.JobSummary;
import dev.caravan.model.version.StoredJob;
import dev.caravan.state.State;
import java.time.Instant;

/**
 * A job as a row of the UI's lists.
 *
 * @param kind its type, unless it is periodic or parameterized
 * @param desired how many allocations it asks for, or 0 if that depends on the nodes
 */
record JobCard(
        String id,
        String namespace,
        String kind,
        JobHealth health,
        int desired,
        JobSummary.Group counts,
        JobSummary.Children children,
        @UnixNanos Instant submitTime) {
    static JobCard of(StoredJob stored, State state) {
        Job job = stored.job();
        boolean isCounted = !job.stop() && !job.jobType().isSystem();
        return new JobCard(
                job.id(),
                job.namespace(),
                kindOf(job),
                JobHealth.of(stored, state),
                isCounted ? job.taskGroups().stream().mapToInt(TaskGroup::count).sum() : 0,
                countsOf(stored, state),
                state.summaries().at(stored.key()).children(),
                stored.spec().submitTime());
    }

    static String kindOf(Job job) {
        if (job.isParameterized()) return "parameterized";
        return job.isPeriodic() ? "periodic" : job.type();
    }

    /** Of all its groups together. */
    static JobSummary.Group countsOf(StoredJob stored, State state) {
        return state.summaries().at(stored.key()).summary().values().stream()
                .reduce(
                        new JobSummary.Group(0, 0, 0, 0, 0, 0, 0),
                        (a, b) -> new JobSummary.Group(
                                a.queued() + b.queued(),
                                a.starting() + b.starting(),
                                a.running() + b.running(),
                                a.complete() + b.complete(),
                                a.failed() + b.failed(),
                                a.lost() + b.lost(),
                                a.unknown() + b.unknown()));
    }
}
