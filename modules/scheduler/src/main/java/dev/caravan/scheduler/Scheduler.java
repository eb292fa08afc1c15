package dev.caravan.scheduler;

import dev.caravan.model.Id;
import dev.caravan.model.JobKey;
import dev.caravan.model.job.JobType;
import dev.caravan.scheduler.placement.Ledger;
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
    private final QuotaBooks quotas = new QuotaBooks();
    private final JobPlanner planner;
    private final Backlog backlog;

    public Scheduler(State state, RandomGenerator random) {
        ledger = new Ledger(state);
        planner = new JobPlanner(ledger, quotas, random);
        backlog = new Backlog(state, ledger);
    }

    /** Must see every command, in order. */
    public void follow(State state, Changes changes) {
        backlog.follow(state, changes, ledger.follow(state, changes), quotas.follow(state, changes));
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
        Plan plan = planner.plan(state, due.job(), now, JobPlanner.Purpose.SUBMIT)
                .build(due.job(), due.evaluations(), due.blocked());
        if (plan.outcome().partial()) backlog.retry(state, due);
        Id blocked = due.blocked();
        boolean inVain = blocked != null
                && due.evaluations().equals(List.of(blocked))
                && !plan.hasWork()
                && !plan.outcome().failures().isEmpty()
                && plan.outcome().quota().equals(state.evaluations().at(blocked).quotaLimitReached())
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
        return planner.plan(state, job, now, JobPlanner.Purpose.PREVIEW).build(job, List.of(), null);
    }
}
