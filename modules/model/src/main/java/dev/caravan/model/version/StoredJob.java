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
 */
@RecordBuilder
public record StoredJob(
        List<JobVersion> versions,
        JobStatus status,
        Map<String, List<ScalingEvent>> scalingEvents,
        @Nullable Instant lastLaunch,
        @Nullable Hold hold,
        long modifyIndex,
        Instant modifyTime)
        implements StoredJobBuilder.With {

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

    public String statusDescription() {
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
