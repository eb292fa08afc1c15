package dev.caravan.model.view;

import dev.caravan.model.codec.OmitEmpty;
import dev.caravan.model.codec.UnixNanos;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.Multiregion;
import dev.caravan.model.version.JobStatus;
import dev.caravan.model.version.JobSummary;
import dev.caravan.model.version.StoredJob;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A job in a list. */
public record JobStub(
        String id,
        String parentId,
        String name,
        String namespace,
        List<String> datacenters,
        String nodePool,
        @Nullable Multiregion multiregion,
        String type,
        int priority,
        boolean periodic,
        boolean parameterizedJob,
        boolean stop,
        JobStatus status,
        String statusDescription,
        JobSummary jobSummary,
        @OmitEmpty Map<String, String> meta,
        long createIndex,
        long modifyIndex,
        long jobModifyIndex,
        @UnixNanos Instant submitTime) {

    public static JobStub of(StoredJob stored, JobSummary summary, boolean withMeta) {
        Job job = stored.job();
        return new JobStub(
                job.id(),
                job.parentId(),
                job.name(),
                job.namespace(),
                job.datacenters(),
                job.nodePool(),
                job.multiregion(),
                job.type(),
                job.priority(),
                job.isPeriodic(),
                job.isParameterized(),
                job.stop(),
                stored.status(),
                stored.statusDescription(),
                summary,
                withMeta ? job.meta() : Map.of(),
                stored.spec().createIndex(),
                stored.modifyIndex(),
                stored.spec().jobModifyIndex(),
                stored.spec().submitTime());
    }
}
