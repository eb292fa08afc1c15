package dev.caravan.node.lifecycle;

import dev.caravan.drivers.TaskExit;
import dev.caravan.model.Durations;
import dev.caravan.model.alloc.TaskEvent;
import dev.caravan.model.alloc.TaskState;
import dev.caravan.model.job.RestartPolicy;
import dev.caravan.model.job.Task;
import dev.caravan.node.lifecycle.TaskProgress.Goal;
import dev.caravan.node.lifecycle.TaskProgress.Stage;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/**
 * A task's life as a function from its progress and an input to new progress and effects. It is made anew for each
 * step, so a restart policy that was updated in place applies at once.
 *
 * @param batch whether the job's tasks are done when they exit with 0
 * @param jitter from 0 to 1; spreads out the restarts of tasks that failed together
 */
public record TaskMachine(Task task, boolean batch, Duration maxKillTimeout, Instant now, double jitter) {
    private static final double MAX_JITTER = 0.25;

    /** The agent may die between storing that it kills a task and doing so. */
    private static final Duration KILL_AGAIN_AFTER = Duration.ofSeconds(5);

    /** The outcome of one input. */
    public record Step(TaskProgress progress, List<TaskEffect> effects) {
        static Step of(TaskProgress progress, TaskEffect... effects) {
            return new Step(progress, List.of(effects));
        }

        Step after(TaskEffect first) {
            return new Step(
                    progress, Stream.concat(Stream.of(first), effects.stream()).toList());
        }
    }

    public Step step(TaskProgress p, TaskInput input) {
        Stage stage = p.stage();
        return switch (input) {
            case TaskInput.Turn _ when stage == Stage.WAITING -> launch(p);
            case TaskInput.Started _ when stage == Stage.LAUNCHING -> started(p);
            case TaskInput.LaunchFailed failure when stage == Stage.LAUNCHING -> launchFailed(p, failure);
            case TaskInput.Exited(var exit)
            when stage.hasProcess() -> exited(p, exit).after(TaskEffect.RELEASE);
            case TaskInput.Lost _ when stage.hasProcess() || stage == Stage.LAUNCHING -> lost(p);
            case TaskInput.TimeUp _ -> timeUp(p);
            case TaskInput.Stop stop when stage != Stage.DEAD -> stop(p, stop);
            case TaskInput.Restart restart -> restart(p, restart);
            case TaskInput.Revive(var reason) when stage == Stage.DEAD -> revive(p, reason);
            case TaskInput.Note(var event) -> Step.of(p.noting(event, now));
            default -> Step.of(p);
        };
    }

    private Step launch(TaskProgress p) {
        TaskProgress noted = p.runs() == 0 ? p.noting(TaskEvents.setup("Building Task Directory"), now) : p;
        return Step.of(noted.entering(Stage.LAUNCHING, null).withRuns(p.runs() + 1), TaskEffect.LAUNCH);
    }

    private Step started(TaskProgress p) {
        TaskProgress running = p.withState(p.state().withStartedAt(now))
                .noting(TaskEvents.started(), now)
                .entering(Stage.RUNNING, null);
        return p.goal() == Goal.RUN ? Step.of(running) : interrupt(running);
    }

    private Step launchFailed(TaskProgress p, TaskInput.LaunchFailed failure) {
        if (p.goal() == Goal.STOP) return die(p.noting(TaskEvents.killed(), now));
        TaskProgress noted = p.noting(failure.event(), now);
        if (failure.recoverable()) return applyRestartPolicy(noted);
        return die(noted.noting(TaskEvents.notRestarting("Error was unrecoverable"), now));
    }

    private Step exited(TaskProgress p, TaskExit exit) {
        TaskProgress ended = p.noting(TaskEvents.terminated(exit), now);
        return switch (p.goal()) {
            case STOP -> die(ended.noting(TaskEvents.killed(), now));
            case RESTART -> backOff(ended, "", Duration.ZERO);
            case RETRY -> applyRestartPolicy(ended);
            case RUN -> exit.succeeded() && isDoneAfterSuccess() ? die(ended) : applyRestartPolicy(ended);
        };
    }

    private boolean isDoneAfterSuccess() {
        Role role = Role.of(task);
        return role == Role.MAIN ? batch : !role.isSidecar();
    }

    private Step lost(TaskProgress p) {
        if (p.goal() == Goal.STOP) return die(p.noting(TaskEvents.killed(), now));
        return Step.of(
                p.noting(TaskEvents.lost(), now).entering(Stage.WAITING, null).withGoal(Goal.RUN));
    }

    private Step applyRestartPolicy(TaskProgress before) {
        RestartPolicy policy = task.restartPolicy();
        boolean newWindow = now.isAfter(before.windowStart().plus(policy.interval()));
        TaskProgress p =
                newWindow ? before.withWindowStart(now).withAttempts(1) : before.withAttempts(before.attempts() + 1);
        if (p.attempts() <= policy.attempts()) {
            Duration extra = Duration.ofNanos((long) (policy.delay().toNanos() * MAX_JITTER * jitter));
            return backOff(p, "Restart within policy", policy.delay().plus(extra));
        }
        if (policy.modeKind() == RestartPolicy.Mode.DELAY) {
            Duration rest = Duration.between(now, p.windowStart().plus(policy.interval()));
            return backOff(p, "Exceeded allowed attempts, applying a delay", rest);
        }
        String reason = policy.attempts() == 0
                ? "Policy allows no restarts"
                : "Exceeded allowed attempts %d in interval %s and mode is \"fail\""
                        .formatted(policy.attempts(), Durations.format(policy.interval()));
        return die(p.noting(TaskEvents.notRestarting(reason), now));
    }

    private Step backOff(TaskProgress p, String reason, Duration delay) {
        TaskState counted = p.state()
                .with()
                .restarts(p.state().restarts() + 1)
                .lastRestart(now)
                .finishedAt(null)
                .build();
        TaskProgress noted = p.withState(counted).withGoal(Goal.RUN).noting(TaskEvents.restarting(reason, delay), now);
        return Step.of(
                delay.isPositive()
                        ? noted.entering(Stage.BACKING_OFF, now.plus(delay))
                        : noted.entering(Stage.WAITING, null));
    }

    private Step timeUp(TaskProgress p) {
        return switch (p.stage()) {
            case BACKING_OFF -> Step.of(p.entering(Stage.WAITING, null));
            case DRAINING -> interrupt(p);
            case EXITING -> Step.of(p.withWakeAt(now.plus(KILL_AGAIN_AFTER)), TaskEffect.KILL);
            case WAITING, LAUNCHING, RUNNING, DEAD -> Step.of(p.withWakeAt(null));
        };
    }

    private Step stop(TaskProgress before, TaskInput.Stop stop) {
        TaskEvent reason = stop.reason();
        boolean news = reason != null && before.goal() != Goal.STOP;
        TaskProgress p = (reason != null && news ? before.noting(reason, now) : before).withGoal(Goal.STOP);
        return switch (p.stage()) {
            case WAITING, BACKING_OFF -> die(reason == null ? p.noting(TaskEvents.killed(), now) : p);
            case LAUNCHING -> before.goal() == Goal.STOP ? Step.of(p) : Step.of(p, TaskEffect.ABORT_LAUNCH);
            case RUNNING -> stop.skipDelay() ? interrupt(p) : drain(p);
            case DRAINING -> stop.skipDelay() ? interrupt(p) : Step.of(p);
            case EXITING, DEAD -> Step.of(p);
        };
    }

    private Step restart(TaskProgress p, TaskInput.Restart restart) {
        if (p.goal() != Goal.RUN) return Step.of(p);
        TaskProgress noted = p.noting(restart.reason(), now);
        Goal goal = restart.unhealthy() ? Goal.RETRY : Goal.RESTART;
        return switch (p.stage()) {
            // The delay is there for services to drain, so a task with none need not wait for it.
            case RUNNING -> task.services().isEmpty() ? interrupt(noted.withGoal(goal)) : drain(noted.withGoal(goal));
            case LAUNCHING -> Step.of(noted.withGoal(goal));
            case BACKING_OFF -> Step.of(restart.unhealthy() ? p : noted.entering(Stage.WAITING, null));
            case WAITING, DRAINING, EXITING, DEAD -> Step.of(p);
        };
    }

    private Step revive(TaskProgress p, TaskEvent reason) {
        return backOff(p.noting(reason, now), "", Duration.ZERO);
    }

    private Step drain(TaskProgress p) {
        Duration delay = task.shutdownDelay();
        if (!delay.isPositive()) return interrupt(p);
        return Step.of(p.noting(TaskEvents.draining(delay), now).entering(Stage.DRAINING, now.plus(delay)));
    }

    private Step interrupt(TaskProgress p) {
        Duration timeout = task.killTimeout().compareTo(maxKillTimeout) < 0 ? task.killTimeout() : maxKillTimeout;
        TaskProgress noted = p.goal() == Goal.STOP ? p.noting(TaskEvents.killing(timeout), now) : p;
        return Step.of(noted.entering(Stage.EXITING, now.plus(timeout)), TaskEffect.INTERRUPT);
    }

    private Step die(TaskProgress p) {
        return Step.of(p.withState(p.state().withFinishedAt(now)).entering(Stage.DEAD, null), TaskEffect.FINISH);
    }
}
