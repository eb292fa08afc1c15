package dev.caravan.server.leader;

import dev.caravan.model.Id;
import dev.caravan.scheduler.Backlog;
import dev.caravan.scheduler.Scheduler;
import dev.caravan.server.ServerSettings;
import dev.caravan.state.Applied;
import dev.caravan.state.Proposal;
import dev.caravan.state.State;
import dev.caravan.state.StateFormat;
import dev.caravan.state.command.Command;
import dev.caravan.state.command.EvaluationCommand;
import dev.caravan.state.command.JobCommand;
import dev.caravan.state.command.Plan;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The single writer of the state, for one term.
 *
 * <p>It applies each command at once to a state that runs ahead of the log, and collects the commands into batches for
 * the log. So the scheduler always plans on all that was decided before it, no plan is ever stale, and a refused command
 * never reaches the log. No one else sees that state until its batch has committed; if the term ends first, it is
 * dropped with this object. One thread at a time may use it.
 */
public final class Leader {
    private static final Logger LOG = LoggerFactory.getLogger(Leader.class);
    private static final int FULL_BATCH_BYTES = 2 << 20;
    private static final int FULL_BATCH_ROWS = 20_000;

    /**
     * One entry for the log, and what applying it gives.
     *
     * @param base the state that it follows
     */
    public record Batch(State base, byte[] entry, List<Applied> steps) {}

    private final Controls controls;
    private final LeaderMeters meters;
    private final InstantSource clock;
    private final RandomGenerator random;
    private final Scheduler scheduler;
    private final Heartbeats heartbeats;
    private final LockKeeper locks;
    private final List<Duty> duties;
    private final Deque<Batch> sealed = new ArrayDeque<>();
    private final List<Applied> steps = new ArrayList<>();
    private State state;
    private State base;
    private StateFormat.@Nullable EntryWriter entry;
    private int rows;

    /** @param random the source of IDs, so it should have at least 128 bits of state */
    public Leader(
            State committed, ServerSettings settings, Controls controls, InstantSource clock, RandomGenerator random) {
        this.controls = controls;
        meters = new LeaderMeters(controls.meters());
        this.clock = clock;
        this.random = random;
        state = committed;
        base = committed;
        Instant now = clock.instant();
        scheduler = new Scheduler(committed, random);
        heartbeats = new Heartbeats(committed, settings.heartbeats(), now);
        locks = new LockKeeper(committed, now);
        duties = List.of(
                heartbeats,
                locks,
                new DeploymentWatcher(committed),
                new Drainer(committed),
                new Mover(committed),
                new HoldKeeper(committed),
                new PeriodicLauncher(committed),
                new QueueKeeper(committed),
                new TurnKeeper(committed),
                new KeyKeeper(settings.identity().rotation(), now),
                new GarbageCollector(settings.retention(), now));
    }

    /** With every command so far, committed or not. */
    public State state() {
        return state;
    }

    public Instant now() {
        return clock.instant();
    }

    public Id newId() {
        return Id.random(random);
    }

    /** Unlike the rest, this is safe for any thread. */
    public Heartbeats heartbeats() {
        return heartbeats;
    }

    public LockKeeper locks() {
        return locks;
    }

    /** @throws Refusal and then nothing has changed */
    public Applied propose(Command command) {
        command.feature().requireIn(state);
        Proposal proposal = new Proposal(command, now(), newId());
        Applied applied = state.apply(proposal);
        meters.applied(command, Duration.between(proposal.time(), now()));
        if (!applied.changedAnything()) return applied;
        if (entry == null) entry = new StateFormat.EntryWriter(base);
        entry.add(proposal);
        steps.add(applied);
        rows += applied.changes().rowCount();
        state = applied.state();
        if (entry.sizeInBytes() >= FULL_BATCH_BYTES || rows >= FULL_BATCH_ROWS) seal();
        scheduler.follow(state, applied.changes());
        for (Duty duty : duties) duty.follow(state, applied.changes());
        return applied;
    }

    /** What the scheduler would do after a registration. Nothing changes. */
    public Plan dryRun(JobCommand.RegisterJob registration) {
        State registered =
                state.apply(new Proposal(registration, now(), newId())).state();
        return scheduler.dryRun(registered, registration.job().key(), now());
    }

    /** Works off the evaluations of one job, and returns false if none were due. */
    public boolean scheduleOne() {
        if (!schedules()) return false;
        Instant started = now();
        Backlog.Due due =
                scheduler.next(state, started, controls.schedulers()::takes).orElse(null);
        if (due == null) return false;
        LOG.debug("evaluating job {}: evaluations {}", due.job(), due.evaluations());
        State before = state;
        try {
            scheduler.plan(state, due, now()).ifPresent(this::submit);
        } catch (RuntimeException e) {
            if (state.index() != before.index()) throw e;
            LOG.error("could not evaluate job {}", due.job(), e);
            propose(new EvaluationCommand.FailEvaluations(due.evaluations(), "the scheduler failed: " + e));
        }
        meters.evaluated(
                before.evaluations().at(due.evaluations().getLast()),
                before.jobs().get(due.job()),
                started,
                now());
        return true;
    }

    private boolean schedules() {
        return controls.schedulers().count() > 0
                && !state.settings().scheduler().pauseEvalBroker();
    }

    private void submit(Plan plan) {
        Instant started = now();
        Applied applied = propose(plan);
        meters.submitted(Duration.between(started, now()));
        PlanLog.write(plan, applied);
    }

    /** Does whatever is due apart from scheduling, and returns when something next will be. */
    public Instant runDuties() {
        Instant now = now();
        long index = state.index();
        Instant next = Instant.MAX;
        for (Duty duty : duties) next = Duty.earlier(next, duty.run(this, now));
        if (state.index() != index) return now;
        return schedules() ? Duty.earlier(next, scheduler.nextDeadline().orElse(Instant.MAX)) : next;
    }

    /** Whether a batch has reached its size, so that the log should take it before more work is done. */
    public boolean hasFullBatch() {
        return !sealed.isEmpty();
    }

    /** The oldest commands that the log has not been given yet. */
    public Optional<Batch> takeBatch() {
        if (sealed.isEmpty()) seal();
        return Optional.ofNullable(sealed.poll());
    }

    private void seal() {
        if (entry == null) return;
        sealed.add(new Batch(base, entry.finish(), List.copyOf(steps)));
        base = state;
        entry = null;
        steps.clear();
        rows = 0;
    }
}
