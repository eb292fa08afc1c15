package dev.caravan.model.alloc;

import dev.caravan.model.Id;
import dev.caravan.model.JobKey;
import dev.caravan.model.codec.Shared;
import dev.caravan.model.job.Disconnect;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.version.JobSpec;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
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
 * @param outages the latest few, oldest first; only a group with a disconnect block has any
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
        List<StatusChange> outages,
        long allocModifyIndex,
        long modifyIndex,
        Instant modifyTime)
        implements AllocationBuilder.With {

    /** What the allocations of one group in one plan have in common. */
    @Shared(widely = true)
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

    /** Its node is disconnected, or has not said how it is since it came back. */
    public boolean isUnknown() {
        return report.status() == ClientStatus.UNKNOWN;
    }

    /** It was replaced while it was unknown, and whether it or its replacement stays is not decided yet. */
    public boolean isSuperseded() {
        return isLive() && lineage.next() != null;
    }

    /** When the servers last gave it that status because of an outage; the distant past if they never did. */
    public Instant lastMarked(ClientStatus status) {
        for (StatusChange change : outages.reversed()) {
            if (change.value() == status) return change.time();
        }
        return Instant.EPOCH;
    }

    /** When the {@code lost_after} of an unknown allocation is over. */
    public Instant awaitedUntil() {
        Disconnect rules = group().disconnect();
        return lastMarked(ClientStatus.UNKNOWN).plus(rules == null ? Duration.ZERO : rules.lostAfter());
    }

    /** Until when a lost allocation may still run, before its node acts on {@code stop_on_client_after}. */
    public Instant mayLingerUntil() {
        if (outages.isEmpty()) return Instant.EPOCH;
        Disconnect rules = group().disconnect();
        Duration limit = rules == null ? null : rules.stopOnClientAfter();
        return limit == null ? Instant.EPOCH : lastMarked(ClientStatus.LOST).plus(limit);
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

    /** It may restart for a changed template, or has and is not healthy again yet. */
    public boolean hasRestartTurn() {
        RestartRequest request = report.restartRequest();
        return request != null && request.since().equals(intent.restartTurn());
    }

    public boolean awaitsRestartTurn() {
        return report.restartRequest() != null && isLive() && !isUnknown() && !hasRestartTurn();
    }
}
