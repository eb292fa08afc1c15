package dev.caravan.scheduler;

import static java.util.Objects.requireNonNull;

import dev.caravan.model.FrozenMap;
import dev.caravan.model.Id;
import dev.caravan.model.JobKey;
import dev.caravan.model.alloc.AllocMetric;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.eval.PlanAnnotations;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.version.JobSpec;
import dev.caravan.scheduler.placement.GroupPlacer;
import dev.caravan.scheduler.placement.Planning;
import dev.caravan.scheduler.placement.Verdict;
import dev.caravan.scheduler.reconcile.GroupWork;
import dev.caravan.scheduler.reconcile.Reconciliation;
import dev.caravan.scheduler.reconcile.Want;
import dev.caravan.state.State;
import dev.caravan.state.VolumeClaims;
import dev.caravan.state.command.Plan;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns what reconciling wants into a plan, by finding nodes for it. */
final class PlanBuilder {
    /** Bounds a log entry, and how long one job can keep the leader from all else. */
    private static final int MAX_PLACEMENTS = 10_000;

    private final State state;
    private final Map<String, Map<Integer, Allocation>> volumeHolders = new HashMap<>();
    private final Reconciliation reconciliation;
    private final Map<String, List<Id>> stops = new LinkedHashMap<>();
    private final List<Plan.Batch> batches = new ArrayList<>();
    private final Map<String, AllocMetric> failures = new HashMap<>();
    private final Map<String, Integer> queued = new HashMap<>();
    private final Map<String, Integer> preemptions = new HashMap<>();
    private final Map<String, List<Verdict>> verdicts = new HashMap<>();
    private final @Nullable QuotaBudget quota;
    private final boolean explains;
    private boolean overQuota;
    /** It is a gang's, and does not fit whole. */
    private boolean withdrawn;

    private int budget;
    private boolean partial;

    PlanBuilder(State state, Reconciliation reconciliation, JobPlanner.Purpose purpose, @Nullable QuotaBudget quota) {
        this.state = state;
        this.reconciliation = reconciliation;
        this.quota = quota;
        explains = purpose == JobPlanner.Purpose.EXPLAIN;
        budget = purpose == JobPlanner.Purpose.SUBMIT ? MAX_PLACEMENTS : Integer.MAX_VALUE;
        allStops().forEach(stop -> stop(stop.allocation(), stop.reason()));
    }

    private Stream<GroupWork.Stop> allStops() {
        return reconciliation.groups().values().stream().flatMap(work -> work.stops().stream());
    }

    private void stop(Allocation allocation, String reason) {
        stops.computeIfAbsent(reason, _ -> new ArrayList<>()).add(allocation.id());
    }

    /** @param order the job's groups */
    void place(Planning planning, Job job, List<TaskGroup> order) {
        job.taskGroups()
                .forEach(group -> volumeHolders.put(group.name(), VolumeClaims.holders(state, job.key(), group)));
        allStops().forEach(stop -> release(planning, stop.allocation()));
        if (job.isGang()) {
            budget = Integer.MAX_VALUE;
            // All go or none does, so any successor may have the room of any that is replaced.
            for (TaskGroup group : order) {
                workOf(group).wants().stream()
                        .map(Want::replaced)
                        .filter(Objects::nonNull)
                        .forEach(each -> release(planning, each));
            }
        }
        for (TaskGroup group : order) {
            GroupWork work = workOf(group);
            queued.put(group.name(), 0);
            if (work.isHomeless())
                failures.put(group.name(), planning.placerFor(job, group).explainFailure());
            for (List<Want> wants : byVersion(work.wants())) {
                Allocation versionOf = wants.getFirst().versionOf();
                Job version = versionOf == null ? job : versionOf.job();
                TaskGroup own = versionOf == null ? group : versionOf.group();
                place(planning.placerFor(version, own), version, own, wants);
            }
        }
    }

    private void release(Planning planning, Allocation stopped) {
        planning.release(stopped);
        if (quota != null) quota.release(stopped);
    }

    GroupWork workOf(TaskGroup group) {
        return workOf(group.name());
    }

    private GroupWork workOf(String group) {
        return requireNonNull(reconciliation.groups().get(group));
    }

    Set<String> failedGroups() {
        return failures.keySet();
    }

    /** Each node's, at the moment when the group ran out of places; null if it did not. */
    @Nullable
    List<Verdict> verdictsOn(TaskGroup group) {
        return verdicts.get(group.name());
    }

    /** Takes back all that a gang was given, and leaves what its earlier versions run as it is. */
    void withdraw(JobSpec gang) {
        withdrawn = true;
        int fitting =
                batches.stream().mapToInt(batch -> batch.placements().size()).sum();
        int wanted =
                fitting + queued.values().stream().mapToInt(Integer::intValue).sum();
        String note =
                "The job is a gang, placed all or nothing, and only %d of the %d allocations that it lacks would fit"
                        .formatted(fitting, wanted);
        batches.forEach(batch -> failures.putIfAbsent(batch.group(), batch.metrics()));
        failures.replaceAll((group, reasons) -> {
            int count = workOf(group).wants().size();
            queued.put(group, count);
            return reasons.with().gang(note).coalescedFailures(count - 1).build();
        });
        batches.clear();
        preemptions.clear();
        stops.clear();
        allStops().filter(stop -> !stop.isForUpdateTo(gang)).forEach(stop -> stop(stop.allocation(), stop.reason()));
    }

    /** Those that replace an allocation go first, or a new one could take the room that they free. */
    private static Collection<List<Want>> byVersion(List<Want> wants) {
        Map<Long, List<Want>> versions = new LinkedHashMap<>();
        for (boolean replacing : new boolean[] {true, false}) {
            for (Want want : wants) {
                if ((want.stopsPrevious() != null) != replacing) continue;
                long version =
                        want.versionOf() == null ? 0 : want.versionOf().spec().jobModifyIndex();
                versions.computeIfAbsent(version, _ -> new ArrayList<>()).add(want);
            }
        }
        return versions.values();
    }

    private void place(GroupPlacer placer, Job version, TaskGroup group, List<Want> wants) {
        List<Plan.Placement> placements = new ArrayList<>();
        List<Want> unplaced = new ArrayList<>();
        List<String> limits = List.of();
        int updatesLeft = workOf(group).maxUpdates();
        for (Want want : wants) {
            if (want.stopsPrevious() != null && updatesLeft == 0) continue;
            partial |= budget == 0;
            if (partial) break;
            List<String> passed = quota == null ? List.of() : quota.objectionsTo(version, group, want.replaced());
            if (!passed.isEmpty()) limits = passed;
            GroupPlacer.Spot spot =
                    passed.isEmpty() ? placer.place(requestFor(want, group)).orElse(null) : null;
            if (spot == null) {
                unplaced.add(want);
            } else {
                placements.add(accept(want, spot));
                if (quota != null) quota.book(version, group, want.replaced());
                if (want.stopsPrevious() != null) updatesLeft--;
            }
        }
        Allocation versionOf = wants.getFirst().versionOf();
        if (!placements.isEmpty()) {
            batches.add(new Plan.Batch(
                    group.name(),
                    versionOf == null ? null : versionOf.id(),
                    placer.metrics(),
                    List.copyOf(placements)));
        }
        if (!unplaced.isEmpty()) fail(placer, group, unplaced, limits);
    }

    /** @param limits those of the quota that are in the way */
    private void fail(GroupPlacer placer, TaskGroup group, List<Want> unplaced, List<String> limits) {
        List<Id> pinned =
                unplaced.stream().map(Want::node).filter(Objects::nonNull).toList();
        AllocMetric reasons = pinned.isEmpty() ? placer.explainFailure() : placer.explainFailure(pinned);
        overQuota |= !limits.isEmpty();
        failures.put(
                group.name(),
                reasons.with()
                        .quotaExhausted(limits)
                        .coalescedFailures(queued.merge(group.name(), unplaced.size(), Integer::sum) - 1)
                        .build());
        if (explains) {
            Want last = unplaced.getLast();
            Id volumeHome = last.node() == null ? requestFor(last, group).pinned() : null;
            verdicts.put(group.name(), placer.examine(volumeHome, last.replaced()));
        }
    }

    private GroupPlacer.Request requestFor(Want want, TaskGroup group) {
        Allocation previous = want.previous();
        Allocation holder = volumeHolders.getOrDefault(group.name(), Map.of()).get(want.index());
        Id node = holder == null || want.node() != null ? want.node() : holder.nodeId();
        if (previous == null) return new GroupPlacer.Request(want.index(), node, null, List.of(), null);
        List<Id> shunned = new ArrayList<>();
        if (previous.clientStatus() == ClientStatus.FAILED) shunned.add(previous.nodeId());
        previous.lineage().reschedules().forEach(event -> shunned.add(event.prevNodeId()));
        if (previous.intent().surge()) shunned.add(previous.nodeId());
        boolean sticks = group.ephemeralDisk().sticky() || group.ephemeralDisk().migrate();
        Id preferred = previous.intent().moveTo();
        if (preferred == null && sticks) preferred = previous.nodeId();
        return new GroupPlacer.Request(want.index(), node, preferred, shunned, want.replaced());
    }

    private Plan.Placement accept(Want want, GroupPlacer.Spot spot) {
        budget--;
        Allocation previous = want.previous();
        if (previous != null && want.stopsPrevious() != null) stop(previous, want.stopsPrevious());
        List<Id> victims = List.of();
        if (!spot.victims().isEmpty()) {
            victims = spot.victims().stream().map(Allocation::id).toList();
            preemptions.merge(want.group(), victims.size(), Integer::sum);
        }
        return new Plan.Placement(
                want.index(),
                spot.node(),
                spot.resources(),
                spot.score(),
                want.canary(),
                previous == null ? null : previous.id(),
                want.rescheduleDelay(),
                victims);
    }

    Plan build(JobKey job, List<Id> evaluations, @Nullable Id blocked) {
        Map<String, PlanAnnotations.GroupUpdates> updates = new HashMap<>();
        reconciliation
                .groups()
                .forEach((name, work) -> updates.put(name, work.updates(preemptions.getOrDefault(name, 0))));
        // What joins the deployment now has yet to prove healthy.
        boolean grows = batches.stream().anyMatch(batch -> workOf(batch.group()).isRollingOut());
        boolean completes = reconciliation.completesDeployment() && !grows && !partial && !withdrawn;
        return new Plan(
                job,
                evaluations,
                withdrawn ? Map.of() : reconciliation.newDeployment(),
                completes,
                stops.entrySet().stream()
                        .map(stop -> new Plan.Stop(stop.getKey(), List.copyOf(stop.getValue())))
                        .toList(),
                withdrawn ? List.of() : idsOf(GroupWork::inPlace),
                idsOf(GroupWork::resumed),
                List.copyOf(batches),
                postponements(evaluations),
                new Plan.Outcome(
                        FrozenMap.copyOf(failures),
                        FrozenMap.copyOf(queued),
                        overQuota && quota != null ? quota.quota() : "",
                        new PlanAnnotations(FrozenMap.copyOf(updates)),
                        blocked,
                        partial));
    }

    private List<Id> idsOf(Function<GroupWork, List<Allocation>> part) {
        return reconciliation.groups().values().stream()
                .flatMap(work -> part.apply(work).stream())
                .map(Allocation::id)
                .toList();
    }

    /** One follow-up evaluation serves all that are due within the same second. */
    private List<Plan.Postponement> postponements(List<Id> answered) {
        Map<Instant, List<Id>> byTime = new TreeMap<>();
        for (GroupWork work : reconciliation.groups().values()) {
            work.postponed().forEach((failed, due) -> {
                Instant rounded = due.plusNanos(999_999_999).truncatedTo(ChronoUnit.SECONDS);
                if (hasFollowup(failed, rounded, answered)) return;
                byTime.computeIfAbsent(rounded, _ -> new ArrayList<>()).add(failed.id());
            });
        }
        return byTime.entrySet().stream()
                .map(entry -> new Plan.Postponement(entry.getKey(), List.copyOf(entry.getValue())))
                .toList();
    }

    private boolean hasFollowup(Allocation failed, Instant due, List<Id> answered) {
        Id id = failed.lineage().followupEvalId();
        Evaluation followup =
                id == null || answered.contains(id) ? null : state.evaluations().get(id);
        return followup != null
                && followup.isOpen()
                && !requireNonNull(followup.waitUntil()).isAfter(due);
    }
}
