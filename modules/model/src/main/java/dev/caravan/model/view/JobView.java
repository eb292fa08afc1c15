package dev.caravan.model.view;

import dev.caravan.model.codec.Inline;
import dev.caravan.model.codec.UnixNanos;
import dev.caravan.model.codec.Vestigial;
import dev.caravan.model.job.Job;
import dev.caravan.model.version.JobSpec;
import dev.caravan.model.version.JobStatus;
import dev.caravan.model.version.JobVersion;
import dev.caravan.model.version.StoredJob;
import dev.caravan.model.version.VersionTag;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** One version of a job with what the servers say about it, as {@code /v1/job/:id} gives it. */
@Vestigial(texts = "NomadTokenID")
public record JobView(
        @Inline Job job,
        JobStatus status,
        String statusDescription,
        boolean stable,
        long version,
        @Nullable VersionTag versionTag,
        @UnixNanos @Nullable Instant submitTime,
        long createIndex,
        long modifyIndex,
        long jobModifyIndex) {

    public static JobView of(StoredJob stored) {
        return of(stored.spec(), stored);
    }

    /** @param stored the job as it is registered now, if it is */
    public static JobView of(JobSpec spec, @Nullable StoredJob stored) {
        JobVersion kept = stored == null || stored.spec().createIndex() != spec.createIndex()
                ? null
                : stored.version(spec.version()).orElse(null);
        long modifyIndex = kept == null ? spec.jobModifyIndex() : kept.modifyIndex();
        if (stored != null && stored.spec().isSameVersionAs(spec)) modifyIndex = stored.modifyIndex();
        return new JobView(
                ScalingPolicies.identified(spec),
                stored == null ? JobStatus.DEAD : stored.status(),
                stored == null ? "" : stored.statusDescription(),
                kept != null && kept.stable(),
                spec.version(),
                kept == null ? null : kept.tag(),
                spec.submitTime(),
                spec.createIndex(),
                modifyIndex,
                spec.jobModifyIndex());
    }
}
