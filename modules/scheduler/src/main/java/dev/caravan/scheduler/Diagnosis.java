package dev.caravan.scheduler;

import dev.caravan.model.Id;
import dev.caravan.model.alloc.AllocMetric;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.version.StoredJob;
import dev.caravan.model.view.JobDiagnosis;
import dev.caravan.model.view.JobDiagnosis.NodeSet;
import dev.caravan.scheduler.placement.Ledger;
import dev.caravan.scheduler.placement.Planning;
import dev.caravan.scheduler.placement.Verdict;
import dev.caravan.scheduler.reconcile.Seats;
import dev.caravan.state.State;
import dev.caravan.state.command.Plan;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Says why a job's work is not running, by planning it as the scheduler would now. It has a ledger of its own, so it
 * runs on any thread and on any server.
 */
public final class Diagnosis {
    private static final int NAMES_SHOWN = 3;

    private final State state;
    private final StoredJob stored;
    private final Job job;
    private final @Nullable Id onlyNode;
    private final JobPlanner planner;
    private final List<Allocation> allocations;

    /** @param onlyNode the one node to examine, even for a group that lacks nothing */
    public Diagnosis(State state, StoredJob stored, @Nullable Id onlyNode) {
        this.state = state;
        this.stored = stored;
        this.onlyNode = onlyNode;
        job = stored.job();
        planner = new JobPlanner(new Ledger(state), new QuotaBooks(), new SplittableRandom(0));
        allocations = state.allocationsOf(job.key());
    }

    /** @param groups those to report on */
    public JobDiagnosis of(List<TaskGroup> groups, Instant now) {
        List<JobDiagnosis.Group> findings = List.of();
        if (!job.stop()) {
            PlanBuilder builder = planner.plan(state, job.key(), now, JobPlanner.Purpose.EXPLAIN);
            Plan plan = builder.build(job.key(), List.of(), null);
            findings = groups.stream().map(group -> of(group, builder, plan)).toList();
        }
        return new JobDiagnosis(
                job.id(), job.namespace(), stored.status(), Circumstances.ofJob(state, stored), findings, false);
    }

    private JobDiagnosis.Group of(TaskGroup group, PlanBuilder builder, Plan plan) {
        List<Allocation> own = allocations.stream()
                .filter(each -> each.taskGroup().equals(group.name()))
                .toList();
        AllocMetric failure = plan.outcome().failures().get(group.name());
        List<String> reasons = new ArrayList<>();
        if (failure != null) {
            if (!failure.gang().isEmpty()) reasons.add(failure.gang());
            for (String limit : failure.quotaExhausted())
                reasons.add("The namespace's quota \"%s\" is used up: %s"
                        .formatted(plan.outcome().quota(), limit));
        }
        List<Id> placed = plan.batches().stream()
                .filter(batch -> batch.group().equals(group.name()))
                .flatMap(batch -> batch.placements().stream().map(Plan.Placement::node))
                .toList();
        if (!placed.isEmpty()) reasons.add(placed.size() + " more would fit now");
        reasons.addAll(Circumstances.ofGroup(stored.spec(), group, own, builder.workOf(group)));
        List<Verdict> verdicts = verdicts(group, builder.verdictsOn(group), own, placed, reasons);
        return new JobDiagnosis.Group(
                group.name(),
                (int) own.stream()
                        .filter(each -> each.isLive() && each.clientStatus() == ClientStatus.RUNNING)
                        .count(),
                plan.outcome().queued().getOrDefault(group.name(), 0),
                List.copyOf(reasons),
                sets(verdicts),
                smallestChange(verdicts));
    }

    /** The nodes worth telling about, the nearest to fitting first. */
    private List<Verdict> verdicts(
            TaskGroup group,
            @Nullable List<Verdict> onFailure,
            List<Allocation> own,
            List<Id> placed,
            List<String> reasons) {
        boolean onEveryNode = job.jobType().isSystem();
        if (onFailure == null && onlyNode == null && !onEveryNode) return List.of();
        List<Verdict> all = onFailure != null
                ? onFailure
                : new Planning(state, planner.ledger(), planner.random(), job, allocations)
                        .placerFor(job, group)
                        .examine(null, null);
        if (all.isEmpty()) reasons.add("The cluster has no nodes");
        Set<Id> served = new HashSet<>();
        own.stream().filter(each -> Seats.isHeldBy(each, stored.spec())).forEach(each -> served.add(each.nodeId()));
        if (onlyNode != null && served.contains(onlyNode)) reasons.add("It has an allocation on this node already");
        served.addAll(placed);
        return all.stream()
                .filter(verdict -> onlyNode == null || verdict.node().id().equals(onlyNode))
                .filter(verdict ->
                        !(onEveryNode && served.contains(verdict.node().id())))
                .sorted(Comparator.comparingDouble(Verdict::effort).thenComparing(Diagnosis::nameOf))
                .toList();
    }

    private static List<NodeSet> sets(List<Verdict> verdicts) {
        Map<List<String>, List<Verdict>> alike = new LinkedHashMap<>();
        for (Verdict verdict : verdicts) {
            Verdict.Obstacle first = firstOf(verdict);
            alike.computeIfAbsent(List.of(first.rule(), first.needed()), _ -> new ArrayList<>())
                    .add(verdict);
        }
        return alike.values().stream().map(Diagnosis::setOf).toList();
    }

    private static NodeSet setOf(List<Verdict> members) {
        Verdict.Obstacle shared = firstOf(members.getFirst());
        List<String> found = members.stream()
                .map(Diagnosis::firstOf)
                .sorted(Comparator.comparingDouble(Verdict.Obstacle::effort))
                .map(Verdict.Obstacle::found)
                .distinct()
                .toList();
        String some = String.join(", ", found.subList(0, Math.min(found.size(), NAMES_SHOWN)));
        return new NodeSet(
                members.size(),
                members.stream().limit(NAMES_SHOWN).map(Diagnosis::nameOf).toList(),
                shared.rule(),
                shared.needed(),
                found.size() > NAMES_SHOWN ? some + ", ..." : some);
    }

    private static Verdict.Obstacle firstOf(Verdict verdict) {
        return verdict.obstacles().isEmpty()
                ? new Verdict.Obstacle("", "", "", "", 0)
                : verdict.obstacles().getFirst();
    }

    /** All that the nearest node needs, and not only what it fails first. */
    private static String smallestChange(List<Verdict> verdicts) {
        if (verdicts.isEmpty() || verdicts.getFirst().obstacles().isEmpty()) return "";
        Verdict nearest = verdicts.getFirst();
        return nearest.obstacles().stream()
                .map(Verdict.Obstacle::remedy)
                .collect(Collectors.joining("; and ", "To fit on node " + nameOf(nearest) + ": ", ""));
    }

    private static String nameOf(Verdict verdict) {
        return verdict.node().profile().name();
    }
}
