package dev.caravan.model.alloc;

import dev.caravan.model.Id;
import dev.caravan.model.JobKey;
import dev.caravan.model.codec.Shared;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.version.JobSpec;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One copy of a task group on one node.
 *
 * <p>A cluster holds millions, so siblings share all that they can: the spec, the origin, the resources if they have no
 * ports or cores, and constants such as {@link Intent#RUN}. The API expands an allocation on the way out.
 *
 * @param index its number in the group, as in {@code web.api[2]}
 * @param score how well it fitted its node, from 0 to 1
 * @param deploymentId changes when a later deployment updates it in place; its health is then judged anew
 * @param hiddenServices the IDs of its services that an operator has deleted
 * @param allocModifyIndex the latest change that its node must hear of; the node's own reports do not raise it
 */
@RecordBuilder
public record Allocation(
        Id id,
        JobSpec spec,
        String taskGroup,
        int index,
        Id nodeId,
        String nodeName,
        AllocatedResources resources,
        float score,
        Origin origin,
        Lineage lineage,
        Intent intent,
        AllocReport report,
        @Nullable Id deploymentId,
        @Nullable DeploymentStatus deploymentStatus,
        List<String> hiddenServices,
        long allocModifyIndex,
        long modifyIndex,
        Instant modifyTime)
        implements AllocationBuilder.With {

    /** What the allocations of one group in one plan have in common. */
    @Shared
    public record Origin(Id evalId, AllocMetric metrics, long createIndex, Instant createTime) {}

    public Job job() {
        return spec.job();
    }

    public JobKey jobKey() {
        return spec.job().key();
    }

    public TaskGroup group() {
        return spec.job().group(taskGroup).orElseThrow();
    }

    public String name() {
        return job().id() + "." + taskGroup + "[" + index + "]";
    }

    public ClientStatus clientStatus() {
        return report.status();
    }

    public DesiredStatus desiredStatus() {
        return intent.status();
    }

    /** Meant to run, and not ended. Only a live allocation holds resources in the scheduler's books. */
    public boolean isLive() {
        return intent.status() == DesiredStatus.RUN && !report.status().hasEnded();
    }

    /** A canary that is not promoted yet. */
    public boolean isCanary() {
        return deploymentStatus != null && deploymentStatus.canary();
    }

    public boolean isHealthy() {
        return deploymentStatus != null && Boolean.TRUE.equals(deploymentStatus.healthy());
    }

    public boolean isUnhealthy() {
        return deploymentStatus != null && Boolean.FALSE.equals(deploymentStatus.healthy());
    }
}
