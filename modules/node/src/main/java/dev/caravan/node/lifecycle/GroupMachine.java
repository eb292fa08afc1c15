package dev.caravan.node.lifecycle;

import dev.caravan.model.alloc.TaskEvent;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.node.lifecycle.TaskProgress.Stage;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The order in which a group's tasks start and stop. From what is wanted and how far each task is, it derives what
 * happens next, so that an agent that restarts needs to remember nothing else.
 *
 * <p>Prestart tasks go first, then main tasks, then poststart ones. At the end the leader is stopped, then the other
 * tasks, then the sidecars, and poststop tasks run last.
 *
 * @param cleared whether the node lets tasks start now
 * @param jitter see {@link TaskMachine}
 */
public record GroupMachine(
        TaskGroup group,
        boolean batch,
        Wish wish,
        boolean cleared,
        Duration maxKillTimeout,
        Instant now,
        double jitter) {

    /** What is wanted of an allocation, from the mildest to the harshest. */
    public enum Wish {
        RUN,
        STOP,
        /** Stop with no {@code shutdown_delay}. */
        HURRY,
        /** Hurry, and run no poststop task, since the allocation's files are about to go. */
        DISCARD
    }

    /** An effect, and the task that it is for. */
    public record Effect(String task, TaskEffect kind) {}

    /** Gives one task an input, and adds the effects to the list. */
    public GroupProgress feed(GroupProgress progress, String taskName, TaskInput input, List<Effect> effects) {
        var machine = new TaskMachine(group.task(taskName).orElseThrow(), batch, maxKillTimeout, now, jitter);
        TaskMachine.Step step = machine.step(progress.of(taskName), input);
        step.effects().forEach(kind -> effects.add(new Effect(taskName, kind)));
        return step.progress().equals(progress.of(taskName)) ? progress : progress.withTask(taskName, step.progress());
    }

    /** Takes every step that is due, and adds the effects to the list. */
    public GroupProgress settle(GroupProgress start, List<Effect> effects) {
        GroupProgress progress = start;
        GroupProgress before;
        do {
            before = progress;
            progress = beginOrEnd(progress);
            for (Task task : group.tasks()) {
                TaskInput input = nextInput(progress, task);
                if (input != null) progress = beginOrEnd(feed(progress, task.name(), input, effects));
            }
        } while (!progress.equals(before));
        return progress;
    }

    /**
     * The machine has booted anew, and every process is gone. So may be what the prestart tasks prepared, such as a
     * mount or a secret, and therefore they run again if a main task is to.
     */
    public GroupProgress afterReboot(GroupProgress start, List<Effect> effects) {
        GroupProgress progress = start;
        for (Task task : group.tasks()) progress = feed(progress, task.name(), new TaskInput.Lost(), effects);
        if (progress.isEnding() || allDead(progress, has(Role.MAIN))) return progress;
        for (Task task : group.tasks()) {
            if (Role.of(task) == Role.PRESTART && progress.of(task.name()).hasSucceeded())
                progress = feed(progress, task.name(), new TaskInput.Revive(TaskEvents.rebooted()), effects);
        }
        return progress;
    }

    /** The times at which {@link #settle} may have more to do. */
    public Stream<Instant> deadlines(GroupProgress progress) {
        Stream<Instant> ofTasks = progress.tasks().values().stream().flatMap(task -> Stream.ofNullable(task.wakeAt()));
        return Stream.concat(ofTasks, Stream.ofNullable(drainEnd(progress)).filter(now::isBefore));
    }

    private GroupProgress beginOrEnd(GroupProgress progress) {
        if (progress.isEnding()) return progress;
        if (wish != Wish.RUN || ownReasonToEnd(progress) != null) return progress.withEndingSince(now);
        return cleared && !progress.begun() ? progress.withBegun(true) : progress;
    }

    private @Nullable TaskEvent ownReasonToEnd(GroupProgress progress) {
        for (Task task : group.tasks()) {
            TaskProgress of = progress.of(task.name());
            if (of.isDead() && of.state().failed()) return TaskEvents.siblingFailed(task.name());
        }
        if (wish != Wish.RUN) return null;
        if (any(progress, Task::leader, TaskProgress::isDead)) return TaskEvents.leaderDead();
        return allDead(progress, GroupMachine::doesTheWork) ? TaskEvents.mainTasksDead() : null;
    }

    private @Nullable TaskInput nextInput(GroupProgress progress, Task task) {
        TaskProgress of = progress.of(task.name());
        if (of.isDead()) return null;
        Instant wakeAt = of.wakeAt();
        if (wakeAt != null && !wakeAt.isAfter(now)) return new TaskInput.TimeUp();
        if (mustStop(progress, task)) return new TaskInput.Stop(ownReasonToEnd(progress), isHurried());
        return of.stage() == Stage.WAITING && hasTurn(progress, task) ? new TaskInput.Turn() : null;
    }

    private boolean mustStop(GroupProgress progress, Task task) {
        if (!progress.isEnding()) return false;
        Role role = Role.of(task);
        if (role == Role.POSTSTOP) return wish == Wish.DISCARD || !progress.begun();
        if (!progress.of(task.name()).stage().hasProcess()) return true;
        Instant drainEnd = drainEnd(progress);
        if (drainEnd != null && now.isBefore(drainEnd)) return false;
        if (task.leader()) return true;
        return allDead(progress, Task::leader) && (!role.isSidecar() || allDead(progress, GroupMachine::doesTheWork));
    }

    private boolean hasTurn(GroupProgress progress, Task task) {
        Role role = Role.of(task);
        if (role == Role.POSTSTOP)
            return progress.isEnding() && allDead(progress, other -> Role.of(other) != Role.POSTSTOP);
        if (!cleared || progress.isEnding()) return false;
        return switch (role) {
            case MAIN ->
                !any(progress, has(Role.PRESTART), other -> !other.hasSucceeded())
                        && allUp(progress, Role.PRESTART_SIDECAR);
            case POSTSTART, POSTSTART_SIDECAR -> allUp(progress, Role.MAIN);
            case PRESTART, PRESTART_SIDECAR, POSTSTOP -> true;
        };
    }

    /** When the group's own {@code shutdown_delay} is over. */
    private @Nullable Instant drainEnd(GroupProgress progress) {
        Instant since = progress.endingSince();
        Duration delay = group.shutdownDelay();
        return since == null || delay == null || isHurried() ? null : since.plus(delay);
    }

    private boolean isHurried() {
        return wish == Wish.HURRY || wish == Wish.DISCARD;
    }

    private static boolean doesTheWork(Task task) {
        return !Role.of(task).isSidecar() && Role.of(task) != Role.POSTSTOP;
    }

    private static Predicate<Task> has(Role role) {
        return task -> Role.of(task) == role;
    }

    private boolean allUp(GroupProgress progress, Role role) {
        return !any(progress, has(role), task -> task.stage() != Stage.RUNNING && !task.hasSucceeded());
    }

    private boolean allDead(GroupProgress progress, Predicate<Task> which) {
        return !any(progress, which, task -> !task.isDead());
    }

    private boolean any(GroupProgress progress, Predicate<Task> which, Predicate<TaskProgress> condition) {
        for (Task task : group.tasks()) {
            if (which.test(task) && condition.test(progress.of(task.name()))) return true;
        }
        return false;
    }
}
