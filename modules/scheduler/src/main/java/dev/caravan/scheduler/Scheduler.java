package dev.caravan.scheduler;

import dev.caravan.model.Id;
import dev.caravan.model.JobKey;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.JobType;
import dev.caravan.model.version.StoredJob;
import dev.caravan.scheduler.placement.Ledger;
import dev.caravan.scheduler.placement.Planning;
import dev.caravan.scheduler.placement.Suitability;
import dev.caravan.scheduler.reconcile.Reconciliation;
import dev.caravan.state.Changes;
import dev.caravan.state.State;
import dev.caravan.state.command.Plan;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.random.RandomGenerator;

/**
 * Makes plans. A plan depends only on the state, the time and the random numbers; the ledger is an index of that state,
 * kept up to date so that no plan has to build one. Only the leader's thread uses it.
 */
public final class Scheduler {
    private final Ledger ledger;
    private final RandomGenerator random;
    private final Backlog backlog;

    public Scheduler(State state, RandomGenerator random) {
        this.random = random;
        ledger = new Ledger(state);
        backlog = new Backlog(state, ledger);
    }

    /** Must see every command, in order. */
    public void follow(State state, Changes changes) {
        backlog.follow(state, changes, ledger.follow(state, changes));
    }

    /** Takes the evaluations of the most important job that has any due, and is of a type that is wanted. */
    public Optional<Backlog.Due> next(State state, Instant now, Predicate<JobType> wanted) {
        return backlog.next(state, now, wanted);
    }

    /** When an evaluation that waits for its time is due. */
    public Optional<Instant> nextDeadline() {
        return backlog.nextDeadline();
    }

    /** The plan for evaluations that are due, or nothing if they are a blocked one that stays as it is. */
    public Optional<Plan> plan(State state, Backlog.Due due, Instant now) {
        Plan plan = plan(state, due.job(), now, false).build(due.job(), due.evaluations(), due.blocked());
        if (plan.outcome().partial()) backlog.retry(state, due);
        Id blocked = due.blocked();
        boolean inVain = blocked != null
                && due.evaluations().equals(List.of(blocked))
                && !plan.hasWork()
                && !plan.outcome().failures().isEmpty()
                && plan.outcome()
                        .queued()
                        .equals(state.evaluations().at(blocked).queuedAllocations());
        return inVain ? Optional.empty() : Optional.of(plan);
    }

    /**
     * What would happen to a job, for showing only.
     *
     * @param state the latest that was followed, but for the job's own registration
     */
    public Plan dryRun(State state, JobKey job, Instant now) {
        return plan(state, job, now, true).build(job, List.of(), null);
    }

    private static long lastEvaluated(State state, JobKey job) {
        List<Id> evaluations = state.indexes().of(job).evaluations();
        return evaluations.isEmpty()
                ? 0
                : state.evaluations().at(evaluations.getLast()).createIndex();
    }

    private PlanBuilder plan(State state, JobKey key, Instant now, boolean whole) {
        StoredJob stored = state.jobs().get(key);
        List<Allocation> allocations = state.allocationsOf(key);
        if (stored == null || stored.job().stop() || stored.isQueued()) {
            return new PlanBuilder(state, Reconciliation.stopping(allocations), whole);
        }
        Job job = stored.job();
        Reconciliation reconciliation = Reconciliation.of(
                stored.spec(),
                allocations,
                state.latestDeployment(key).orElse(null),
                job.jobType() == JobType.SYSTEM ? lastEvaluated(state, key) : 0,
                new Suitability(state, ledger, job),
                now);
        PlanBuilder builder = new PlanBuilder(state, reconciliation, whole);
        try {
            builder.place(new Planning(state, ledger, random, job, allocations), job);
        } finally {
            ledger.rollBack(state);
        }
        return builder;
    }
}
