package dev.caravan.state;

import static java.util.Objects.requireNonNullElse;

import dev.caravan.model.Id;
import dev.caravan.model.JobKey;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.deployment.Deployment;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.job.Job;
import dev.caravan.model.version.StoredJob;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.pcollections.TreePMap;
import org.pcollections.TreePSet;

/**
 * The ways to rows other than by their key. They follow from the tables alone, so a snapshot leaves them out. They hold
 * IDs, not rows, so that a change of status touches few of them.
 *
 * @param everyNodeJobs the system and sysbatch jobs, which a change to any node concerns
 */
public record Indexes(
        TreePMap<JobKey, OfJob> byJob,
        Rows<Id, OnNode> byNode,
        AgeIndex allocationsByAge,
        AgeIndex evaluationsByAge,
        TreePSet<JobKey> everyNodeJobs,
        TreePMap<DispatchKey, JobKey> dispatches,
        DispatchQueues queues) {

    static final Indexes EMPTY = new Indexes(
            TreePMap.empty(),
            new IdRows<>(),
            AgeIndex.EMPTY,
            AgeIndex.EMPTY,
            TreePSet.empty(),
            TreePMap.empty(),
            DispatchQueues.EMPTY);

    /** Each list is oldest first. */
    public record OfJob(
            List<Id> allocations,
            List<Id> evaluations,
            List<Id> deployments,
            int liveAllocations,
            int openEvaluations) {
        static final OfJob NONE = new OfJob(List.of(), List.of(), List.of(), 0, 0);
    }

    public record OnNode(List<Id> allocations, NodeUsage usage) {
        static final OnNode NONE = new OnNode(List.of(), NodeUsage.NONE);
    }

    public record DispatchKey(JobKey parent, String idempotencyToken) implements Comparable<DispatchKey> {
        @Override
        public int compareTo(DispatchKey other) {
            int order = parent.compareTo(other.parent);
            return order != 0 ? order : idempotencyToken.compareTo(other.idempotencyToken);
        }
    }

    public OfJob of(JobKey job) {
        return requireNonNullElse(byJob.get(job), OfJob.NONE);
    }

    public OnNode on(Id node) {
        return requireNonNullElse(byNode.get(node), OnNode.NONE);
    }

    Indexes updated(
            List<Change<StoredJob>> jobs,
            List<Change<Allocation>> allocationChanges,
            List<Change<Evaluation>> evaluationChanges,
            List<Change<Deployment>> deploymentChanges) {
        ToLongFunction<Allocation> allocationAge =
                allocation -> allocation.origin().createIndex();
        var allocations = oldestFirst(allocationChanges, allocationAge, Allocation::id);
        var evaluations = oldestFirst(evaluationChanges, Evaluation::createIndex, Evaluation::id);
        var deployments = oldestFirst(deploymentChanges, Deployment::createIndex, Deployment::id);
        return new Indexes(
                byJobAfter(allocations, evaluations, deployments),
                byNodeAfter(allocations),
                allocationsByAge.updated(allocations, allocationAge, Allocation::id),
                evaluationsByAge.updated(evaluations, Evaluation::createIndex, Evaluation::id),
                everyNodeJobsAfter(jobs),
                dispatchesAfter(jobs),
                queues.updated(jobs));
    }

    /** Makes the lists come out the same whether they grow command by command or are rebuilt from a snapshot. */
    private static <V> List<Change<V>> oldestFirst(
            List<Change<V>> changes, ToLongFunction<V> createIndex, Function<V, Id> id) {
        if (changes.size() < 2 || changes.stream().allMatch(Change::isUpdate)) return changes;
        // By cohorts, since a snapshot has a million rows, few cohorts, and each of those in order already.
        Map<Long, List<Change<V>>> cohorts = new TreeMap<>();
        for (Change<V> change : changes)
            cohorts.computeIfAbsent(createIndex.applyAsLong(change.latest()), _ -> new ArrayList<>())
                    .add(change);
        List<Change<V>> sorted = new ArrayList<>(changes.size());
        for (List<Change<V>> cohort : cohorts.values()) {
            cohort.sort((a, b) -> id.apply(a.latest()).compareTo(id.apply(b.latest())));
            sorted.addAll(cohort);
        }
        return sorted;
    }

    private static final class JobEdit {
        final Membership allocations = new Membership();
        final Membership evaluations = new Membership();
        final Membership deployments = new Membership();
        int liveAllocations;
        int openEvaluations;

        OfJob applyTo(OfJob old) {
            return new OfJob(
                    allocations.applyTo(old.allocations()),
                    evaluations.applyTo(old.evaluations()),
                    deployments.applyTo(old.deployments()),
                    old.liveAllocations() + liveAllocations,
                    old.openEvaluations() + openEvaluations);
        }
    }

    private TreePMap<JobKey, OfJob> byJobAfter(
            List<Change<Allocation>> allocations,
            List<Change<Evaluation>> evaluations,
            List<Change<Deployment>> deployments) {
        Map<JobKey, JobEdit> edits = new HashMap<>();
        for (Change<Allocation> change : allocations) {
            if (leavesIndexesAlone(change)) continue;
            JobEdit edit = edits.computeIfAbsent(change.latest().jobKey(), _ -> new JobEdit());
            edit.allocations.note(change, change.latest().id());
            edit.liveAllocations += difference(change, Allocation::isLive);
        }
        for (Change<Evaluation> change : evaluations) {
            JobEdit edit = edits.computeIfAbsent(change.latest().jobKey(), _ -> new JobEdit());
            edit.evaluations.note(change, change.latest().id());
            edit.openEvaluations += difference(change, Evaluation::isOpen);
        }
        for (Change<Deployment> change : deployments) {
            JobEdit edit = edits.computeIfAbsent(change.latest().jobKey(), _ -> new JobEdit());
            edit.deployments.note(change, change.latest().id());
        }
        TreePMap<JobKey, OfJob> result = byJob;
        for (var edit : edits.entrySet()) {
            OfJob members = edit.getValue().applyTo(of(edit.getKey()));
            result = members.equals(OfJob.NONE) ? result.minus(edit.getKey()) : result.plus(edit.getKey(), members);
        }
        return result;
    }

    /** As most of a node's reports do. */
    private static boolean leavesIndexesAlone(Change<Allocation> change) {
        return change.isUpdate() && difference(change, Allocation::isLive) == 0;
    }

    private static <V> int difference(Change<V> change, Predicate<V> counts) {
        V before = change.before();
        V after = change.after();
        return (after != null && counts.test(after) ? 1 : 0) - (before != null && counts.test(before) ? 1 : 0);
    }

    private Rows<Id, OnNode> byNodeAfter(List<Change<Allocation>> allocations) {
        Map<Id, List<Change<Allocation>>> perNode = HashMap.newHashMap(Math.min(allocations.size(), byNode.size()));
        for (Change<Allocation> change : allocations) {
            if (leavesIndexesAlone(change)) continue;
            perNode.computeIfAbsent(change.latest().nodeId(), _ -> new ArrayList<>(1))
                    .add(change);
        }
        List<Rows.Edit<Id, OnNode>> edits = new ArrayList<>(perNode.size());
        perNode.forEach((node, changes) -> {
            OnNode members = after(on(node), changes);
            edits.add(new Rows.Edit<>(node, members.allocations().isEmpty() ? null : members));
        });
        return byNode.with(edits);
    }

    private static OnNode after(OnNode old, List<Change<Allocation>> changes) {
        Membership membership = new Membership();
        NodeUsage usage = old.usage();
        for (Change<Allocation> change : changes) {
            membership.note(change, change.latest().id());
            if (difference(change, Allocation::isLive) < 0)
                usage = usage.minus(change.latest().resources());
        }
        // Only now, since one plan may hand a port from an allocation that it stops to one that it places.
        for (Change<Allocation> change : changes) {
            if (difference(change, Allocation::isLive) > 0)
                usage = usage.plus(change.latest().resources());
        }
        return new OnNode(membership.applyTo(old.allocations()), usage);
    }

    private TreePSet<JobKey> everyNodeJobsAfter(List<Change<StoredJob>> jobs) {
        TreePSet<JobKey> result = everyNodeJobs;
        for (Change<StoredJob> change : jobs) {
            Job job = change.latest().job();
            if (!job.jobType().isSystem()) continue;
            boolean idle = change.after() == null || change.latest().isQueued();
            result = idle ? result.minus(job.key()) : result.plus(job.key());
        }
        return result;
    }

    private TreePMap<DispatchKey, JobKey> dispatchesAfter(List<Change<StoredJob>> jobs) {
        TreePMap<DispatchKey, JobKey> result = dispatches;
        for (Change<StoredJob> change : jobs) {
            Job job = change.latest().job();
            if (job.dispatchIdempotencyToken().isEmpty()) continue;
            var key = new DispatchKey(new JobKey(job.namespace(), job.parentId()), job.dispatchIdempotencyToken());
            result = change.after() == null ? result.minus(key) : result.plus(key, job.key());
        }
        return result;
    }
}
