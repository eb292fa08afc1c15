package dev.caravan.scheduler.reconcile;

import dev.caravan.model.Id;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.alloc.DesiredStatus;
import dev.caravan.model.job.Disconnect;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.version.JobSpec;
import dev.caravan.scheduler.placement.Suitability;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Reconciles one group of a service or batch job.
 *
 * <p>The group has {@code count} seats, each with its own index. Canaries sit apart until they are promoted, and then
 * take the seats of their indexes. An unknown allocation keeps its seat until it is replaced. It then stands by, and
 * if its node returns, it and whichever allocation has the seat by then contend for it. One that surges also stands
 * by once it has a successor, until the leader has it stopped or calls the move off.
 */
final class GroupReconciler {
    private final JobSpec spec;
    private final TaskGroup group;
    private final Rollout rollout;
    private final Suitability nodes;
    private final Instant now;
    private final GroupWork work = new GroupWork();

    /** For each index, the latest allocation that was lost, evicted or moved, and has no successor yet. */
    private final Map<Integer, Allocation> departed = new HashMap<>();

    /** A seat stays empty for now, because the allocation that was lost from it may still run. */
    private boolean awaitsFence;

    GroupReconciler(JobSpec spec, TaskGroup group, Rollout rollout, Suitability nodes, Instant now) {
        this.spec = spec;
        this.group = group;
        this.rollout = rollout;
        this.nodes = nodes;
        this.now = now;
    }

    GroupWork reconcile(List<Allocation> allocations) {
        List<Allocation> canaries = new ArrayList<>();
        List<Allocation> seated = new ArrayList<>();
        seat(allocations, seated, canaries);
        seated = withoutSurplus(seated);

        List<Allocation> outdated = outdatedAmong(seated);

        int canarySetting = rollout.pendingCanarySetting(!outdated.isEmpty());
        boolean heldBack = canarySetting > 0 || rollout.isHalted();
        int vacancies = group.count() - seated.size();
        work.newRollout = rollout.start(outdated.size() + work.inPlace.size() + vacancies, canarySetting);

        Set<Id> updating = new HashSet<>();
        int headroom = rollout.headroom(seated) - fillVacancies(seated, vacancies, heldBack);
        for (Allocation old : heldBack ? List.<Allocation>of() : outdated) {
            // One that is leaving is replaced anyway, and one that has failed serves no one and need not wait.
            if (isLeaving(old) || (isServing(old) && headroom <= 0)) continue;
            headroom--;
            work.wants.add(Want.updateOf(old));
            updating.add(old.id());
        }
        work.replaced = updating.size();
        for (Allocation each : seated) {
            if (!updating.contains(each.id())) keepGoing(each, heldBack);
        }
        canaries.forEach(canary -> keepGoing(canary, false));
        if (canarySetting > 0 && !rollout.isHalted()) addCanaries(canarySetting, canaries, outdated);

        work.settled = canarySetting == 0
                && outdated.isEmpty()
                && work.wants.isEmpty()
                && work.inPlace.isEmpty()
                && !awaitsFence
                && rollout.allHealthy(seated);
        work.ignored = Math.max(
                0,
                seated.size()
                        + canaries.size()
                        - work.replaced
                        - work.inPlace.size()
                        - work.migrated
                        - work.rescheduled);
        return work;
    }

    /** Fills the two lists with those that hold a seat, and deals with the rest. */
    private void seat(List<Allocation> allocations, List<Allocation> seated, List<Allocation> canaries) {
        List<Allocation> standingBy = new ArrayList<>();
        for (Allocation allocation : allocations) {
            if (!allocation.isSuperseded() && !Seats.isHeldBy(allocation, spec)) {
                noteDeparture(allocation);
            } else if (rollout.isAbandonedCanary(allocation)) {
                work.stop(allocation, GroupWork.NOT_NEEDED);
            } else if (allocation.isSuperseded()) {
                standingBy.add(allocation);
            } else {
                (allocation.isCanary() ? canaries : seated).add(allocation);
            }
        }
        // The latest first, so that each meets the survivor of those that came after it.
        for (Allocation each : standingBy.reversed()) contend(each, each.isCanary() ? canaries : seated);
    }

    private void noteDeparture(Allocation allocation) {
        boolean sameJob = allocation.spec().createIndex() == spec.createIndex();
        boolean isOldBatch = spec.job().jobType().isBatch() && !rollout.isCurrent(allocation);
        if (allocation.isCanary() || !sameJob || isOldBatch) return;
        if (Seats.wasMeantToGoOn(allocation) && allocation.lineage().next() == null) {
            departed.put(allocation.index(), allocation);
        } else {
            departed.remove(allocation.index());
        }
    }

    /** Decides between a replaced allocation and the holder of its seat, as soon as its node has spoken. */
    private void contend(Allocation original, List<Allocation> holders) {
        if (original.intent().surge()) {
            if (original.intent().migrate()) work.stop(original, GroupWork.MIGRATING);
            return;
        }
        Allocation holder = holders.reversed().stream()
                .filter(each -> each.index() == original.index())
                .findFirst()
                .orElse(null);
        if (!original.isUnknown()) work.reconnected++;
        if (original.intent().migrate()) {
            work.stop(original, GroupWork.NOT_NEEDED);
        } else if (original.isUnknown()) {
            boolean seatIsGone = holder == null && !original.isCanary() && holders.size() >= group.count();
            if (seatIsGone) work.stop(original, GroupWork.NOT_NEEDED);
        } else if (holder == null) {
            work.resumed.add(original);
            holders.add(original);
        } else if (Reconnection.keepsOriginal(original, holder, group.disconnect())) {
            work.stop(holder, GroupWork.RECONNECTED);
            work.resumed.add(original);
            holders.set(holders.indexOf(holder), original);
        } else {
            work.stop(original, GroupWork.RECONNECTED);
        }
    }

    /** Stops the older of two at one index, and then those beyond the count: the failed first, then the highest. */
    private List<Allocation> withoutSurplus(List<Allocation> oldestFirst) {
        TreeMap<Integer, Allocation> byIndex = new TreeMap<>();
        for (Allocation allocation : oldestFirst) {
            // A replacement that a drain cut off does not displace the original that has come back.
            boolean isCutOff = !allocation.isLive() && allocation.intent().migrateDisablePlacement();
            if (isCutOff && (byIndex.containsKey(allocation.index()) || departed.containsKey(allocation.index())))
                continue;
            Allocation older = byIndex.put(allocation.index(), allocation);
            if (older != null) work.stop(older, GroupWork.NOT_NEEDED);
        }
        List<Allocation> seated = new ArrayList<>(byIndex.values());
        if (seated.size() <= group.count()) return seated;
        seated.sort(Comparator.comparing(allocation -> !isServing(allocation) || allocation.isUnknown()));
        List<Allocation> surplus = seated.subList(group.count(), seated.size());
        surplus.forEach(allocation -> work.stop(allocation, GroupWork.NOT_NEEDED));
        surplus.clear();
        return seated;
    }

    /** Updates in place those that can be, and returns those that must be replaced, the least useful first. */
    private List<Allocation> outdatedAmong(List<Allocation> seated) {
        if (seated.stream().allMatch(rollout::isCurrent)) return List.of();
        for (Allocation each : seated) {
            if (rollout.isCurrent(each) && isServing(each)) nodes.admit(group, each.nodeId());
        }
        List<Allocation> outdated = new ArrayList<>();
        for (Allocation each : seated) {
            if (rollout.isCurrent(each) || (each.isUnknown() && !replacesUnknown(each))) continue;
            if (rollout.mustReplace(each)
                    || nodes.needsNewQuota(each)
                    || (isServing(each) && !nodes.admit(group, each.nodeId()))) {
                outdated.add(each);
            } else if (isServing(each) && !each.isUnknown() && !rollout.isHalted()) {
                work.inPlace.add(each);
            }
        }
        outdated.sort(Comparator.comparing(
                allocation -> isServing(allocation) && !allocation.isUnhealthy() && !allocation.isUnknown()));
        return outdated;
    }

    /** While the new version is held back, only what has departed is replaced, and by its own version. */
    private int fillVacancies(List<Allocation> seated, int vacancies, boolean heldBack) {
        BitSet taken = new BitSet();
        seated.forEach(allocation -> taken.set(allocation.index()));
        // A successor keeps its index, and with it a sticky disk. What left an older, larger group has no such claim.
        IntStream successors = departed.values().stream()
                .filter(previous -> heldBack || rollout.isCurrent(previous))
                .mapToInt(Allocation::index)
                .sorted();
        IntStream indexes = heldBack
                ? successors
                : IntStream.concat(successors, IntStream.iterate(0, index -> index + 1))
                        .distinct();
        indexes.filter(index -> !taken.get(index)).limit(vacancies).forEach(index -> {
            Allocation previous = departed.get(index);
            if (previous != null && previous.mayLingerUntil().isAfter(now)) {
                work.postponed.put(previous, previous.mayLingerUntil());
                awaitsFence = true;
                return;
            }
            work.wants.add(previous == null ? Want.fresh(group.name(), index) : successor(previous, heldBack));
            work.placed++;
        });
        return work.placed;
    }

    /** Moves an allocation that is leaving, and reschedules one that has failed or is out of reach. */
    private void keepGoing(Allocation allocation, boolean heldBack) {
        if (allocation.isUnknown()) work.disconnected++;
        if (isLeaving(allocation)) {
            work.stop(allocation, GroupWork.MIGRATING);
            // What a drain cuts off is not run again, but a newer version's work has not run at all.
            if (allocation.intent().migrateDisablePlacement() && rollout.isCurrent(allocation)) return;
            work.wants.add(successor(allocation, heldBack));
            work.migrated++;
        } else if (allocation.clientStatus() == ClientStatus.FAILED
                && allocation.desiredStatus() == DesiredStatus.RUN) {
            reschedule(allocation, heldBack);
        } else if (allocation.isUnknown() && replacesUnknown(allocation) && !nodes.isReady(allocation.nodeId())) {
            reschedule(allocation, heldBack);
        } else if (allocation.isLive() && allocation.intent().surge()) {
            work.wants.add(successor(allocation, heldBack));
            work.placed++;
        }
    }

    /** By its own version of the job, which is also what decides whether it is ever lost. */
    private static boolean replacesUnknown(Allocation allocation) {
        Disconnect rules = allocation.group().disconnect();
        return rules == null || rules.replace();
    }

    private void reschedule(Allocation failed, boolean heldBack) {
        // What never worked is not tried again for a deployment that has been given up or paused.
        if (rollout.isHalted()
                && rollout.includes(failed)
                && !failed.isHealthy()
                && !failed.intent().forceReschedule()) return;
        Rescheduling.Attempt attempt =
                Rescheduling.next(failed, group.reschedulePolicy()).orElse(null);
        if (attempt == null) return;
        if (attempt.due().isAfter(now)) {
            work.postponed.put(failed, attempt.due());
            return;
        }
        work.wants.add(successor(failed, heldBack)
                .with()
                .stopsPrevious(failed.isUnknown() ? null : "alloc was rescheduled because it failed")
                .rescheduleDelay(attempt.delay())
                .build());
        work.placed++;
        work.rescheduled++;
    }

    private Want successor(Allocation previous, boolean heldBack) {
        Want want = Want.successorOf(previous).withCanary(previous.isCanary());
        return heldBack && !rollout.isCurrent(previous) ? want.withVersionOf(previous) : want;
    }

    /** Canaries take the indexes of those that they will replace, and then free ones. */
    private void addCanaries(int desired, List<Allocation> canaries, List<Allocation> outdated) {
        BitSet taken = new BitSet();
        canaries.forEach(canary -> taken.set(canary.index()));
        IntStream.concat(
                        outdated.stream().mapToInt(Allocation::index).sorted(),
                        IntStream.iterate(0, index -> index + 1))
                .distinct()
                .filter(index -> !taken.get(index))
                .limit(Math.max(0, desired - canaries.size()))
                .forEach(index -> {
                    work.wants.add(Want.fresh(group.name(), index).withCanary(true));
                    work.canaries++;
                });
    }

    private static boolean isLeaving(Allocation allocation) {
        return allocation.isLive() && allocation.intent().migrate();
    }

    private static boolean isServing(Allocation allocation) {
        return allocation.isLive() && !allocation.intent().migrate();
    }
}
