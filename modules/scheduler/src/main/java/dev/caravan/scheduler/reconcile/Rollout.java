package dev.caravan.scheduler.reconcile;

import static java.util.Objects.requireNonNull;

import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.deployment.Deployment;
import dev.caravan.model.deployment.DeploymentGroup;
import dev.caravan.model.deployment.DeploymentGroupBuilder;
import dev.caravan.model.diff.Replacement;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.job.UpdateStrategy;
import dev.caravan.model.version.JobSpec;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How far one group's update block and the current version's deployment let the scheduler go. */
final class Rollout {
    private final JobSpec spec;
    private final @Nullable UpdateStrategy strategy;
    private final @Nullable Deployment deployment;
    private final @Nullable DeploymentGroup progress;

    /** This version was rolled out before, by a deployment that may since have been collected. */
    private final boolean hasRun;

    /** A newer version waits for other jobs, and this one is only kept going. */
    private final boolean outgoing;

    private final Map<Long, Boolean> replacementByVersion = new HashMap<>();

    Rollout(
            JobSpec spec,
            TaskGroup group,
            @Nullable Deployment deployment,
            List<Allocation> allocations,
            boolean outgoing) {
        this.spec = spec;
        this.outgoing = outgoing;
        this.deployment = deployment;
        UpdateStrategy update = group.update();
        strategy = update == null
                        || update.maxParallel() == 0
                        || spec.job().jobType().isBatch()
                ? null
                : update;
        progress = deployment == null ? null : deployment.taskGroups().get(group.name());
        hasRun = allocations.stream().anyMatch(this::isCurrent);
    }

    boolean isCurrent(Allocation allocation) {
        return allocation.spec().isSameVersionAs(spec);
    }

    /** Whether the current version differs from the allocation's in a way that a running task cannot take on. */
    boolean mustReplace(Allocation allocation) {
        return !isCurrent(allocation)
                && replacementByVersion.computeIfAbsent(
                        allocation.spec().jobModifyIndex(),
                        _ -> allocation.spec().createIndex() != spec.createIndex()
                                || Replacement.replacesAllocation(
                                        allocation.job(), spec.job(), allocation.taskGroup()));
    }

    boolean includes(Allocation allocation) {
        return deployment != null && deployment.id().equals(allocation.deploymentId());
    }

    boolean isUnderWay() {
        return progress != null && requireNonNull(deployment).isActive();
    }

    /** Paused or failed: what runs is kept running, and nothing more of the new version is started. */
    boolean isHalted() {
        if (outgoing) return true;
        return deployment != null
                && (deployment.status() == Deployment.Status.PAUSED || deployment.status() == Deployment.Status.FAILED);
    }

    /** A canary whose deployment has ended without promoting it. */
    boolean isAbandonedCanary(Allocation allocation) {
        return allocation.isCanary() && !(includes(allocation) && isUnderWay());
    }

    /** The update block's {@code canary}, if this version's are yet to be promoted, and otherwise zero. */
    int pendingCanarySetting(boolean replacesAny) {
        if (strategy == null) return 0;
        boolean pending = progress != null ? progress.awaitsPromotion() : replacesAny && mayStart();
        return pending ? strategy.canary() : 0;
    }

    /** How many canaries the deployment was started with, or else the given number. */
    int desiredCanaries(int otherwise) {
        return progress != null ? progress.desiredCanaries() : otherwise;
    }

    /** How many more of these allocations may be in the making at once. */
    int headroom(Collection<Allocation> allocations) {
        if (isHalted()) return 0;
        if (spec.job().isGang()) return Integer.MAX_VALUE;
        // With no deployment to call the scheduler again, stragglers would otherwise wait for ever.
        if (strategy == null || !(isUnderWay() || mayStart())) return Integer.MAX_VALUE;
        int headroom = strategy.maxParallel();
        for (Allocation allocation : allocations) {
            if (!includes(allocation)) continue;
            if (allocation.isUnhealthy()) return 0;
            if (!allocation.isHealthy()) headroom--;
        }
        return Math.max(0, headroom);
    }

    boolean allHealthy(Collection<Allocation> allocations) {
        return allocations.stream().allMatch(allocation -> !includes(allocation) || allocation.isHealthy());
    }

    /** The group's part in a new deployment, if one is due. */
    @Nullable
    DeploymentGroup start(int total, int canaries) {
        if (strategy == null || !mayStart() || total == 0) return null;
        return DeploymentGroupBuilder.builder()
                .autoRevert(strategy.autoRevert())
                .autoPromote(strategy.autoPromote())
                .progressDeadline(strategy.progressDeadline())
                .placedCanaries(List.of())
                .desiredCanaries(canaries)
                .desiredTotal(total)
                .build();
    }

    private boolean mayStart() {
        return deployment == null && !hasRun && !outgoing;
    }
}
