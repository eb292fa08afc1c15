package dev.caravan.state;

import static java.util.Objects.requireNonNull;

import dev.caravan.model.Id;
import dev.caravan.model.JobKey;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.alloc.DesiredStatus;
import dev.caravan.model.alloc.RestartRequest;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.job.JobType;
import dev.caravan.model.service.CheckStatus;
import dev.caravan.model.version.StoredJob;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides whose turn it is to restart for a changed template, among the allocations of one group.
 *
 * <p>An allocation holds a turn from when its request is granted until its node withdraws the request. If it ends
 * before that, the turn goes to its successor until that is healthy, so a change that breaks a task stops at the first.
 * With no successor to come, the turn is free.
 */
public final class RestartTurns {
    private final State state;
    private final StoredJob job;
    private final List<Allocation> group;

    private RestartTurns(State state, StoredJob job, List<Allocation> group) {
        this.state = state;
        this.job = job;
        this.group = group;
    }

    /** Those of each group of a job in which an allocation has asked for one. */
    public static List<RestartTurns> of(State state, JobKey key) {
        StoredJob job = state.jobs().get(key);
        if (job == null) return List.of();
        return state.allocationsOf(key).stream()
                .filter(allocation -> allocation.report().restartRequest() != null)
                .collect(Collectors.groupingBy(Allocation::taskGroup, TreeMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(group -> new RestartTurns(state, job, group))
                .toList();
    }

    /**
     * The allocations whose turn is over though they never gave it back. It is taken from them for good, or it would
     * revive when their node returns, or when an update has their successor judged anew.
     */
    public List<Allocation> lapsed() {
        return group.stream()
                .filter(each -> each.hasRestartTurn() && holderOfTurn(each) == null)
                .toList();
    }

    /** The allocations that may restart now. */
    public List<Allocation> due() {
        List<Allocation> taken =
                group.stream().filter(Allocation::hasRestartTurn).toList();
        List<Allocation> line = group.stream()
                .filter(Allocation::awaitsRestartTurn)
                .sorted(Comparator.comparing(allocation -> requestOf(allocation).since()))
                .toList();
        List<Allocation> holders = taken.stream()
                .flatMap(first -> Stream.ofNullable(holderOfTurn(first)))
                .toList();
        List<Allocation> due = new ArrayList<>();
        // A successor that has inherited a turn may need it, for the change that mends it.
        line.stream().filter(holders::contains).forEach(due::add);
        int inherited = due.size();
        for (Allocation next : line) {
            if (holders.contains(next)) continue;
            long busy = holders.stream().filter(holder -> holdsUp(holder, next)).count();
            if (busy + due.size() - inherited < requestOf(next).maxParallel()) due.add(next);
        }
        return due;
    }

    /** Who has the turn that this allocation was given; null if it is over. */
    private @Nullable Allocation holderOfTurn(Allocation first) {
        Allocation holder = first;
        while (!holder.isLive() || holder.isUnknown()) {
            Id next = holder.lineage().next();
            if (next == null) return hasFailed(holder) || isBeingReplaced() ? holder : null;
            holder = state.allocations().get(next);
            if (holder == null || holder.intent().restartTurn() != null || isUp(holder)) return null;
        }
        return holder;
    }

    /** One that failed for good stands in the way of the change that it failed on, but not of a later one. */
    private boolean holdsUp(Allocation holder, Allocation next) {
        return !hasFailed(holder)
                || isBeingReplaced()
                || !requestOf(next).changedAt().isAfter(holder.modifyTime());
    }

    private boolean hasFailed(Allocation allocation) {
        return allocation.clientStatus() == ClientStatus.FAILED
                && allocation.desiredStatus() == DesiredStatus.RUN
                && allocation.spec().isSameVersionAs(job.inForceFor(allocation.spec()));
    }

    /** Whether the scheduler is about to look at the job, and so may place a successor. */
    private boolean isBeingReplaced() {
        return state.indexes().of(job.key()).openEvaluations() > 0
                && state.evaluationsOf(job.key()).stream()
                        .anyMatch(each -> each.status() == Evaluation.Status.PENDING && each.waitUntil() == null);
    }

    /** A verdict is final, so one that came up too late for it, or that gets none, is judged by how it is now. */
    private static boolean isUp(Allocation successor) {
        if (successor.isHealthy()) return true;
        boolean awaitsVerdict = successor.job().jobType() == JobType.SERVICE && !successor.isUnhealthy();
        return !awaitsVerdict
                && successor.clientStatus() == ClientStatus.RUNNING
                && successor.report().services().stream()
                        .allMatch(service -> CheckStatus.passes(service.checkStatus()));
    }

    private static RestartRequest requestOf(Allocation allocation) {
        return requireNonNull(allocation.report().restartRequest());
    }
}
