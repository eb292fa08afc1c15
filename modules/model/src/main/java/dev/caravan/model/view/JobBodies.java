package dev.caravan.model.view;

import dev.caravan.model.Bytes;
import dev.caravan.model.Id;
import dev.caravan.model.alloc.AllocMetric;
import dev.caravan.model.codec.Inline;
import dev.caravan.model.codec.Json;
import dev.caravan.model.codec.NullWhenEmpty;
import dev.caravan.model.codec.OmitEmpty;
import dev.caravan.model.codec.Vestigial;
import dev.caravan.model.diff.JobDiff;
import dev.caravan.model.eval.PlanAnnotations;
import dev.caravan.model.job.Action;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.Submission;
import dev.caravan.model.version.ScalingEvent;
import dev.caravan.model.version.VersionTag;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The requests and replies under {@code /v1/job} and {@code /v1/jobs}. */
public final class JobBodies {
    private JobBodies() {}

    public record Register(
            @Nullable Job job,
            @Nullable Submission submission,
            boolean enforceIndex,
            long jobModifyIndex,
            boolean preserveCounts,
            boolean preserveResources,
            int evalPriority) {}

    /** Also answers a stop, a revert, a scaling, an evaluation and a forced launch. */
    @Vestigial(numbers = "LastContact", texts = "NextToken", flags = "KnownLeader")
    public record Registered(
            @Nullable Id evalId, long evalCreateIndex, long jobModifyIndex, String warnings, long index) {}

    public record Parse(@Json("JobHCL") String jobHcl, String variables, boolean canonicalize) {}

    public record Validated(
            boolean driverConfigValidated, List<String> validationErrors, String error, String warnings) {}

    public record PlanRequest(@Nullable Job job, boolean diff) {}

    @Vestigial(nulls = "CreatedEvals")
    public record Planned(
            @Nullable JobDiff diff,
            Annotations annotations,
            @NullWhenEmpty @Json("FailedTGAllocs") Map<String, AllocMetric> failedGroups,
            long jobModifyIndex,
            @OmitEmpty @Nullable Instant nextPeriodicLaunch,
            String warnings,
            long index) {}

    public record Annotations(@Inline PlanAnnotations updates, List<AllocationStub> preemptedAllocs) {}

    @Vestigial(numbers = "LastContact", texts = "NextToken", flags = "KnownLeader")
    public record Versions(
            List<JobView> versions, @NullWhenEmpty List<JobDiff> diffs, long index) {}

    public record SubmissionView(
            @Inline Submission submission, String jobId, String namespace, long version, long jobModifyIndex) {}

    public record Revert(long jobVersion, @Nullable Long enforcePriorVersion) {}

    public record Stability(long jobVersion, boolean stable) {}

    /** @param version null for the current one */
    public record Tag(@Nullable Long version, String description) {}

    @Vestigial(numbers = "LastContact", texts = "NextToken", flags = "KnownLeader")
    public record Tagged(@Inline @Nullable VersionTag tag, long index) {}

    public record Evaluate(@Nullable EvalOptions evalOptions) {}

    public record EvalOptions(boolean forceReschedule) {}

    public record Dispatch(Bytes payload, Map<String, String> meta, String idPrefixTemplate, int priority) {}

    public record Dispatched(
            String dispatchedJobId,
            @Nullable Id evalId,
            long evalCreateIndex,
            long jobCreateIndex,
            @OmitEmpty int queuePosition,
            long index) {}

    /** @param target its "Group" names the group */
    public record Scale(
            @Nullable Integer count,
            Map<String, String> target,
            String message,
            boolean error,
            Map<String, Object> meta,
            long jobModifyIndex) {}

    public record ScaleStatus(
            String jobId,
            String namespace,
            long jobCreateIndex,
            long jobModifyIndex,
            boolean jobStopped,
            Map<String, GroupScale> taskGroups) {}

    public record GroupScale(
            int desired, int placed, int running, int healthy, int unhealthy, List<ScalingEvent> events) {}

    public record JobAction(@Inline Action action, String taskName, String taskGroupName) {}
}
