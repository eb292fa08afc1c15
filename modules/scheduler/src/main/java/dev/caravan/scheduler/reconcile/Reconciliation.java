package dev.caravan.scheduler.reconcile;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.caravan.model.FrozenMap;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.deployment.Deployment;
import dev.caravan.model.deployment.DeploymentGroup;
import dev.caravan.model.job.JobType;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.version.JobSpec;
import dev.caravan.scheduler.placement.Suitability;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The difference between what a job asks for and what it has.
 *
 * @param newDeployment the groups of a deployment to start, or none
 */
public record Reconciliation(
        Map<String, GroupWork> groups, Map<String, DeploymentGroup> newDeployment, boolean completesDeployment) {

    /** For a job that is stopped or purged. */
    public static Reconciliation stopping(List<Allocation> allocations) {
        Map<String, GroupWork> groups = new LinkedHashMap<>();
        stop(allocations, groups, "alloc not needed as the job is stopped");
        return new Reconciliation(groups, Map.of(), false);
    }

    /**
     * @param latest the job's latest deployment, which may be of an older version
     * @param lastEvaluated for a system job, the index at which its latest evaluation was made
     */
    public static Reconciliation of(
            JobSpec spec,
            List<Allocation> allocations,
            @Nullable Deployment latest,
            long lastEvaluated,
            Suitability nodes,
            Instant now) {
        Deployment deployment = latest != null && latest.jobModifyIndex() == spec.jobModifyIndex() ? latest : null;
        return of(spec, allocations, deployment, lastEvaluated, nodes, now, false);
    }

    /** For a job whose current version is held back: what an earlier one has lost is replaced, and nothing is updated. */
    public static Reconciliation keeping(
            JobSpec earlier, List<Allocation> allocations, long lastEvaluated, Suitability nodes, Instant now) {
        Reconciliation kept = of(earlier, allocations, null, lastEvaluated, nodes, now, true);
        Map<String, Allocation> models = new HashMap<>();
        for (Allocation each : allocations) {
            // A version in between may have stopped the whole group.
            if (each.spec().isSameVersionAs(earlier) && Seats.wasMeantToGoOn(each)) models.put(each.taskGroup(), each);
        }
        kept.groups.forEach((group, work) -> {
            work.wants.replaceAll(want -> want.versionOf() == null ? want.withVersionOf(models.get(group)) : want);
            work.wants.removeIf(want -> want.versionOf() == null);
            // Where a sysbatch job has left no trace, its work may be done and collected.
            if (earlier.job().jobType() == JobType.SYSBATCH) work.wants.removeIf(want -> want.previous() == null);
        });
        return kept;
    }

    private static Reconciliation of(
            JobSpec spec,
            List<Allocation> allocations,
            @Nullable Deployment deployment,
            long lastEvaluated,
            Suitability nodes,
            Instant now,
            boolean outgoing) {
        Map<String, List<Allocation>> byGroup = new LinkedHashMap<>();
        for (Allocation allocation : allocations) {
            byGroup.computeIfAbsent(allocation.taskGroup(), _ -> new ArrayList<>())
                    .add(allocation);
        }
        Map<String, GroupWork> groups = new LinkedHashMap<>();
        for (TaskGroup group : spec.job().taskGroups()) {
            List<Allocation> own = requireNonNullElse(byGroup.remove(group.name()), List.of());
            Rollout rollout = new Rollout(spec, group, deployment, own, outgoing);
            GroupWork work = spec.job().jobType().isSystem()
                    ? new SystemGroupReconciler(spec, group, rollout, lastEvaluated, nodes).reconcile(own)
                    : new GroupReconciler(spec, group, rollout, nodes, now).reconcile(own);
            work.rollingOut = rollout.isUnderWay();
            groups.put(group.name(), work);
        }
        if (!outgoing) byGroup.values().forEach(ofRemovedGroup -> stop(ofRemovedGroup, groups, GroupWork.NOT_NEEDED));

        Map<String, DeploymentGroup> newDeployment = new HashMap<>();
        groups.forEach((name, work) -> {
            if (work.newRollout != null) newDeployment.put(name, work.newRollout);
        });
        boolean completes = deployment != null
                && deployment.status() == Deployment.Status.RUNNING
                && deployment.taskGroups().keySet().stream().allMatch(name -> requireNonNull(groups.get(name)).settled);
        return new Reconciliation(groups, FrozenMap.copyOf(newDeployment), completes);
    }

    private static void stop(List<Allocation> allocations, Map<String, GroupWork> groups, String reason) {
        for (Allocation allocation : allocations) {
            if (!allocation.isLive()) continue;
            groups.computeIfAbsent(allocation.taskGroup(), _ -> new GroupWork()).stop(allocation, reason);
        }
    }
}
