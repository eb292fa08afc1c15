package dev.caravan.model.version;

import dev.caravan.model.JobKey;
import dev.caravan.model.job.Job;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A registered job with its history.
 *
 * @param versions newest first, and never empty
 * @param scalingEvents by group, newest first
 * @param lastLaunch the latest scheduled time that a periodic job has dealt with
 * @param hold set while the current version may not start because of its {@code after} blocks
 * @param queued it was dispatched beyond its parent's {@code max_running}, and has not been started yet
 */
@RecordBuilder
public record StoredJob(
        List<JobVersion> versions,
        JobStatus status,
        Map<String, List<ScalingEvent>> scalingEvents,
        @Nullable Instant lastLaunch,
        @Nullable Hold hold,
        boolean queued,
        long modifyIndex,
        Instant modifyTime)
        implements StoredJobBuilder.With {

    /** The status description of a queued child. */
    public static final String QUEUED = "queued behind max_running";

    public JobVersion current() {
        return versions.getFirst();
    }

    public JobSpec spec() {
        return current().spec();
    }

    public Job job() {
        return spec().job();
    }

    public JobKey key() {
        return job().key();
    }

    /** Whether it waits for other jobs, and has not given up. */
    public boolean isWaiting() {
        return hold != null && !hold.timedOut();
    }

    /** One that is stopped leaves the queue, and gets its place back if it is started again. */
    public boolean isQueued() {
        return queued && !job().stop();
    }

    /** The version that an allocation of this one answers to: the current one, unless that is held back. */
    public JobSpec inForceFor(JobSpec own) {
        return hold != null && own.createIndex() == spec().createIndex() ? own : spec();
    }

    public String statusDescription() {
        if (isQueued()) return QUEUED;
        return hold == null ? "" : hold.description();
    }

    public Optional<JobVersion> version(long number) {
        return versions.stream().filter(v -> v.spec().version() == number).findFirst();
    }

    public Optional<JobVersion> tagged(String name) {
        return versions.stream()
                .filter(v -> v.tag() != null && v.tag().name().equals(name))
                .findFirst();
    }
}
