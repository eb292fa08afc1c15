package dev.caravan.model.version;

import dev.caravan.model.codec.Shared;
import dev.caravan.model.job.Job;
import java.time.Instant;

/**
 * One version of an admitted job. It never changes, and lives as long as an allocation points to it.
 *
 * @param createIndex when the job was first registered; tells a purged job from a later one of the same ID
 * @param jobModifyIndex when this version was registered; no two specs have the same
 */
@Shared(widely = true)
public record JobSpec(Job job, long version, long createIndex, long jobModifyIndex, Instant submitTime) {
    public boolean isSameVersionAs(JobSpec other) {
        return jobModifyIndex == other.jobModifyIndex;
    }
}
