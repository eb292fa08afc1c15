package dev.caravan.scheduler;

import static java.util.Objects.requireNonNull;

import dev.caravan.model.Id;
import dev.caravan.model.JobKey;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.deployment.Deployment;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.JobType;
import dev.caravan.model.version.StoredJob;
import dev.caravan.scheduler.placement.Ledger;
import dev.caravan.scheduler.placement.Shortage;
import dev.caravan.state.Change;
import dev.caravan.state.Changes;
import dev.caravan.state.EventType;
import dev.caravan.state.State;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The open evaluations: those that are due, most important first; those that wait for a time; and those that wait for
 * room. It follows from the state, so a new leader picks up where the last one stopped.
 */
public final class Backlog {
    /**
     * The evaluations that one plan answers.
     *
     * @param evaluations the latest first
     * @param blocked the job's blocked evaluation, which is among them only if it was woken
     */
    public record Due(
            JobKey job, List<Id> evaluations, @Nullable Id blocked) {}

    private static final Comparator<Evaluation> BY_IMPORTANCE = Comparator.<Evaluation>comparingInt(
                    each -> -each.priority())
            .thenComparingLong(Evaluation::createIndex)
            .thenComparing(Evaluation::id);

    private final Ledger ledger;
    private final NavigableSet<Evaluation> ready = new TreeSet<>(BY_IMPORTANCE);
    private final Map<JobKey, List<Evaluation>> readyByJob = new HashMap<>();
    private final NavigableSet<Evaluation> delayed =
            new TreeSet<>(Comparator.<Evaluation, Instant>comparing(each -> requireNonNull(each.waitUntil()))
                    .thenComparing(Evaluation::id));
    private final Map<JobKey, Evaluation> blockedByJob = new HashMap<>();
    private final NavigableMap<Evaluation, Shortage> blocked = new TreeMap<>(BY_IMPORTANCE);

    /** The nodes that have gained room, and the last blocked evaluation that has been held against them. */
    private final BitSet roomier = new BitSet();

    private @Nullable Evaluation offeredUpTo;

    Backlog(State state, Ledger ledger) {
        this.ledger = ledger;
        state.evaluations().all().forEach(evaluation -> add(state, evaluation));
        // The last leader may have gone between a node's gaining room and the offer of it.
        blockedByJob.values().forEach(this::enqueue);
    }

    void follow(State state, Changes changes, BitSet gainedRoom, Set<String> easedQuotas) {
        for (Change<Evaluation> change : changes.evaluations()) {
            if (change.before() != null) remove(change.before());
            if (change.after() != null) add(state, change.after());
        }
        if (blocked.isEmpty()) {
            roomier.clear();
            return;
        }
        if (!gainedRoom.isEmpty()) {
            roomier.or(gainedRoom);
            offeredUpTo = null;
        }
        if (changes.settings()
                || !changes.nodePools().isEmpty()
                || changes.jobs().stream().anyMatch(Backlog::lostPriority))
            blockedByJob.values().forEach(this::enqueue);
        if (!easedQuotas.isEmpty()) {
            blockedByJob.values().stream()
                    .filter(each -> easedQuotas.contains(each.quotaLimitReached()))
                    .forEach(this::enqueue);
        }
        if (changes.eventType() != EventType.PLAN_RESULT) wakeForOwnChanges(changes);
    }

    private void wakeForOwnChanges(Changes changes) {
        for (Change<Allocation> change : changes.allocations()) {
            Allocation before = change.before();
            if (before != null && hasWorsened(before, change.latest())) wake(before.jobKey());
        }
        // During a pause, an older version that may well fit fills the gaps.
        for (Change<Deployment> change : changes.deployments()) {
            Deployment before = change.before();
            if (before != null && before.status() != change.latest().status()) wake(before.jobKey());
        }
    }

    /** An end can lift a distinct constraint on any node, and what is lost or unhealthy is replaced ahead of the rest. */
    private static boolean hasWorsened(Allocation before, Allocation after) {
        return (before.isLive() && !after.isLive())
                || (!before.isUnhealthy() && after.isUnhealthy())
                || (before.clientStatus() != ClientStatus.LOST && after.clientStatus() == ClientStatus.LOST);
    }

    private void wake(JobKey job) {
        Evaluation waiting = blockedByJob.get(job);
        if (waiting != null) enqueue(waiting);
    }

    /** Others may now evict it. */
    private static boolean lostPriority(Change<StoredJob> change) {
        StoredJob before = change.before();
        return before != null && change.latest().job().priority() < before.job().priority();
    }

    private void add(State state, Evaluation evaluation) {
        if (evaluation.status() == Evaluation.Status.BLOCKED) {
            StoredJob stored = state.jobs().get(evaluation.jobKey());
            blockedByJob.put(evaluation.jobKey(), evaluation);
            if (stored != null)
                blocked.put(
                        evaluation,
                        new Shortage(
                                versionsToPlace(state, stored),
                                evaluation.failedGroups().keySet()));
        } else if (evaluation.isOpen() && evaluation.waitUntil() != null) {
            delayed.add(evaluation);
        } else if (evaluation.isOpen()) {
            enqueue(evaluation);
        }
    }

    /** The older ones too: while a hold, a canary or a pause keeps the latest back, each replaces what it has lost. */
    private static Collection<Job> versionsToPlace(State state, StoredJob stored) {
        Map<Long, Job> versions = new HashMap<>();
        if (stored.hold() == null) versions.put(stored.spec().jobModifyIndex(), stored.job());
        if (stored.spec().version() > 0) {
            for (Allocation each : state.allocationsOf(stored.key()))
                versions.putIfAbsent(each.spec().jobModifyIndex(), each.job());
        }
        return versions.values();
    }

    private void remove(Evaluation evaluation) {
        if (!evaluation.isOpen()) return;
        if (evaluation.waitUntil() != null) delayed.remove(evaluation);
        blocked.remove(evaluation);
        blockedByJob.remove(evaluation.jobKey(), evaluation);
        if (ready.remove(evaluation)) {
            List<Evaluation> ofJob = requireNonNull(readyByJob.get(evaluation.jobKey()));
            ofJob.removeIf(each -> each.id().equals(evaluation.id()));
            if (ofJob.isEmpty()) readyByJob.remove(evaluation.jobKey());
        }
    }

    private void enqueue(Evaluation evaluation) {
        if (ready.add(evaluation))
            readyByJob
                    .computeIfAbsent(evaluation.jobKey(), _ -> new ArrayList<>())
                    .add(evaluation);
    }

    Optional<Due> next(State state, Instant now, Predicate<JobType> wanted) {
        while (nextDeadline().filter(deadline -> !deadline.isAfter(now)).isPresent()) enqueue(delayed.removeFirst());
        offerRoom(state, wanted);
        JobKey job = firstReady(wanted);
        if (job == null) return Optional.empty();
        List<Evaluation> evaluations = requireNonNull(readyByJob.remove(job));
        evaluations.forEach(ready::remove);
        evaluations.sort(Comparator.comparingLong(Evaluation::createIndex).reversed());
        Evaluation waiting = blockedByJob.get(job);
        return Optional.of(
                new Due(job, evaluations.stream().map(Evaluation::id).toList(), waiting == null ? null : waiting.id()));
    }

    private @Nullable JobKey firstReady(Predicate<JobType> wanted) {
        for (Evaluation evaluation : ready) {
            if (wanted.test(evaluation.type())) return evaluation.jobKey();
        }
        return null;
    }

    /**
     * Wakes the next blocked evaluation that could use the new room. They are woken one at a time, so that once the room
     * is taken the rest cost a glance each, not a plan.
     */
    private void offerRoom(State state, Predicate<JobType> wanted) {
        if (roomier.isEmpty() || (offeredUpTo != null && ready.contains(offeredUpTo))) return;
        for (var entry : (offeredUpTo == null ? blocked : blocked.tailMap(offeredUpTo, false)).entrySet()) {
            Evaluation evaluation = entry.getKey();
            if (!entry.getValue().mayEndOn(roomier, ledger, onlyAdds(state, evaluation))) continue;
            enqueue(evaluation);
            // One that no scheduler takes for now must not keep the room from the others.
            if (!wanted.test(evaluation.type())) continue;
            offeredUpTo = evaluation;
            return;
        }
        roomier.clear();
        offeredUpTo = null;
    }

    /** Whether it needs free room, having neither the right to evict nor an older version whose room it could take. */
    private static boolean onlyAdds(State state, Evaluation evaluation) {
        return !state.settings().scheduler().preemptionConfig().allows(evaluation.type())
                && state.jobs()
                        .find(evaluation.jobKey())
                        .filter(job -> job.spec().version() > 0)
                        .isEmpty();
    }

    /** Its plan was cut short, so it is due again. */
    void retry(State state, Due due) {
        due.evaluations().forEach(id -> enqueue(state.evaluations().at(id)));
    }

    Optional<Instant> nextDeadline() {
        return delayed.isEmpty()
                ? Optional.empty()
                : Optional.ofNullable(delayed.first().waitUntil());
    }
}
