package dev.caravan.scheduler.reconcile;

import dev.caravan.model.Id;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.alloc.DesiredStatus;
import dev.caravan.model.job.JobType;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.version.JobSpec;
import dev.caravan.scheduler.placement.Suitability;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reconciles one group of a system or sysbatch job, which wants one allocation on every node that suits it. */
final class SystemGroupReconciler {
    private final JobSpec spec;
    private final TaskGroup group;
    private final Rollout rollout;
    private final long lastEvaluated;
    private final Suitability nodes;
    private final GroupWork work = new GroupWork();

    SystemGroupReconciler(JobSpec spec, TaskGroup group, Rollout rollout, long lastEvaluated, Suitability nodes) {
        this.spec = spec;
        this.group = group;
        this.rollout = rollout;
        this.lastEvaluated = lastEvaluated;
        this.nodes = nodes;
    }

    GroupWork reconcile(List<Allocation> allocations) {
        Map<Id, Allocation> seated = new LinkedHashMap<>();
        Map<Id, Allocation> latest = new HashMap<>();
        for (Allocation allocation : allocations) {
            latest.put(allocation.nodeId(), allocation);
            if (keeps(allocation)) seated.put(allocation.nodeId(), allocation);
        }
        List<Id> open = group.count() == 0 ? List.of() : nodes.openTo(group);
        List<Allocation> outdated = outdatedAmong(seated.values(), new HashSet<>(open));
        List<Id> vacant = open.stream()
                .filter(node -> !seated.containsKey(node) && nodes.admit(group, node))
                .toList();

        int total = outdated.size() + work.inPlace.size() + vacant.size();
        int canaryPercent = rollout.pendingCanarySetting(!outdated.isEmpty());
        int canaries = canaryPercent == 0
                ? 0
                : rollout.desiredCanaries(Math.min(outdated.size(), Math.ceilDiv(total * canaryPercent, 100)));
        work.newRollout = rollout.start(total, canaries);

        fill(vacant, latest, seated.values(), canaryPercent > 0);
        // A node that is out of reach holds up no other.
        List<Allocation> known =
                seated.values().stream().filter(each -> !each.isUnknown()).toList();
        work.disconnected = seated.size() - known.size();
        update(outdated, known, canaryPercent > 0, canaries);

        work.homeless = group.count() > 0 && open.isEmpty() && latest.isEmpty();
        work.settled = canaryPercent == 0
                && outdated.isEmpty()
                && work.inPlace.isEmpty()
                && rollout.allHealthy(known)
                && (vacant.isEmpty() || seated.values().stream().anyMatch(rollout::includes));
        work.ignored = seated.size() - work.inPlace.size() - work.replaced - work.canaries;
        return work;
    }

    /** A node without the job gets it whatever a deployment waits for; from an older version, if this one is unproven. */
    private void fill(
            List<Id> vacant, Map<Id, Allocation> latest, Collection<Allocation> seated, boolean awaitsCanaries) {
        boolean isUnproven = spec.job().jobType() == JobType.SYSTEM && (rollout.isHalted() || awaitsCanaries);
        Allocation proven = isUnproven ? newestLiveOfOlderVersion(seated) : null;
        // With no older one left to replace, only these can be the canaries that the deployment waits for.
        boolean areCanaries = proven == null && awaitsCanaries && rollout.isUnderWay();
        for (Id node : vacant) {
            Allocation previous = latest.get(node);
            work.wants.add(Want.fresh(group.name(), 0)
                    .with()
                    .node(node)
                    .versionOf(proven)
                    .canary(areCanaries)
                    .previous(previous != null && previous.lineage().next() == null ? previous : null)
                    .build());
            work.placed++;
        }
    }

    /** Whether it keeps its node's place. Stops it if it is live and does not. */
    private boolean keeps(Allocation allocation) {
        if (!allocation.isLive()) {
            boolean holds = staysFailed(allocation) || Seats.isHeldBy(allocation, spec);
            if (holds) nodes.admit(group, allocation.nodeId());
            return holds;
        }
        if (allocation.intent().migrate()) {
            work.stop(allocation, GroupWork.MIGRATING);
            return false;
        }
        if (group.count() > 0 && nodes.admit(group, allocation.nodeId())) return true;
        work.stop(allocation, GroupWork.NOT_NEEDED);
        return false;
    }

    /**
     * Placing a failed one again and again would hide that its deployment is not working. And the room that it leaves
     * wakes the job's blocked evaluation, which would replace it without end, so it waits for a new evaluation.
     */
    private boolean staysFailed(Allocation allocation) {
        if (allocation.clientStatus() != ClientStatus.FAILED
                || allocation.lineage().next() != null) return false;
        if (rollout.includes(allocation) && rollout.isUnderWay()) return true;
        return spec.job().jobType() == JobType.SYSTEM
                && allocation.desiredStatus() == DesiredStatus.RUN
                && allocation.modifyIndex() > lastEvaluated;
    }

    /** One on a node that takes no new work is left as it is, since it could be stopped but not replaced. */
    private List<Allocation> outdatedAmong(Collection<Allocation> seated, Set<Id> open) {
        List<Allocation> outdated = new ArrayList<>();
        for (Allocation each : seated) {
            if (rollout.isCurrent(each) || !each.isLive() || each.isUnknown()) continue;
            if (!rollout.mustReplace(each) && !nodes.needsNewQuota(each)) {
                if (!rollout.isHalted()) work.inPlace.add(each);
            } else if (open.contains(each.nodeId())) {
                outdated.add(each);
            }
        }
        return outdated;
    }

    private void update(List<Allocation> outdated, Collection<Allocation> seated, boolean asCanaries, int canaries) {
        long limit = rollout.headroom(seated);
        if (asCanaries) {
            long placed = seated.stream()
                    .filter(each -> each.isCanary() && rollout.includes(each))
                    .count();
            limit = Math.min(limit, Math.max(0, canaries - placed));
        }
        // Every one is offered, since the new version may not fit on the first few nodes.
        work.maxUpdates = (int) Math.min(limit, outdated.size());
        for (Allocation old : outdated) {
            work.wants.add(Want.updateOf(old)
                    .with()
                    .node(old.nodeId())
                    .canary(asCanaries)
                    .build());
        }
        if (asCanaries) {
            work.canaries = work.maxUpdates;
        } else {
            work.replaced = work.maxUpdates;
        }
    }

    private @Nullable Allocation newestLiveOfOlderVersion(Collection<Allocation> seated) {
        return seated.stream()
                .filter(each -> each.isLive() && !rollout.isCurrent(each) && !each.isUnhealthy())
                .max(Comparator.comparingLong(each -> each.spec().jobModifyIndex()))
                .orElse(null);
    }
}
