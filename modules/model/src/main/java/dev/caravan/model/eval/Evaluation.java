package dev.caravan.model.eval;

import dev.caravan.model.Id;
import dev.caravan.model.JobKey;
import dev.caravan.model.alloc.AllocMetric;
import dev.caravan.model.codec.Json;
import dev.caravan.model.codec.OmitEmpty;
import dev.caravan.model.codec.UnixNanos;
import dev.caravan.model.codec.Vestigial;
import dev.caravan.model.job.JobType;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A request to bring a job's allocations in line with its spec and, once the scheduler has run, the outcome.
 *
 * @param waitUntil it is not to run before this
 * @param quotaLimitReached the quota that keeps some allocations from being placed
 * @param blockedEval the evaluation that waits for room for what this one could not place
 */
@RecordBuilder
@Vestigial(numbers = "SnapshotIndex")
public record Evaluation(
        Id id,
        String namespace,
        String jobId,
        JobType type,
        int priority,
        Trigger triggeredBy,
        long jobModifyIndex,
        @OmitEmpty @Nullable Id nodeId,
        @OmitEmpty @Nullable Id deploymentId,
        Status status,
        String statusDescription,
        @OmitEmpty @Nullable Instant waitUntil,
        @OmitEmpty @Nullable Id previousEval,
        @OmitEmpty @Nullable Id blockedEval,
        @OmitEmpty @Json("FailedTGAllocs") Map<String, AllocMetric> failedGroups,
        @OmitEmpty String quotaLimitReached,
        @OmitEmpty Map<String, Integer> queuedAllocations,
        @OmitEmpty @Nullable PlanAnnotations planAnnotations,
        long createIndex,
        long modifyIndex,
        @UnixNanos Instant createTime,
        @UnixNanos Instant modifyTime)
        implements EvaluationBuilder.With {

    public enum Status {
        PENDING,
        BLOCKED,
        COMPLETE,
        FAILED,
        CANCELED
    }

    public enum Trigger {
        JOB_REGISTER,
        JOB_DEREGISTER,
        JOB_SCALING,
        PERIODIC_JOB,
        NODE_UPDATE,
        NODE_DRAIN,
        ALLOC_STOP,
        ALLOC_FAILURE,
        DEPLOYMENT_WATCHER,
        QUEUED_ALLOCS,
        PREEMPTION,
        MAX_DISCONNECT_TIMEOUT,
        RECONNECT,
        JOB_ORDER,
        JOB_REBALANCE
    }

    public JobKey jobKey() {
        return new JobKey(namespace, jobId);
    }

    /** The scheduler has yet to finish with it. */
    public boolean isOpen() {
        return status == Status.PENDING || status == Status.BLOCKED;
    }
}
