package dev.caravan.node.lifecycle;

import dev.caravan.model.Durations;
import dev.caravan.model.alloc.TaskEvent;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.TaskGroup;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A group's {@code max_run_duration}. It counts from when the node lets the allocation start, through all restarts of
 * its tasks. A poststop task gets as long again, from its own start.
 *
 * @param notBefore it is not enforced earlier, since an agent that has just started has yet to hear which tasks ended
 */
public record RunLimit(TaskGroup group, Duration limit, Instant notBefore) {
    private static final Duration TIME_TO_CATCH_UP = Duration.ofSeconds(1);

    /** @param takenUpAt when this agent received the allocation, or took it back */
    public static Optional<RunLimit> of(TaskGroup group, Instant takenUpAt) {
        return Optional.ofNullable(group.maxRunDuration())
                .map(limit -> new RunLimit(group, limit, takenUpAt.plus(TIME_TO_CATCH_UP)));
    }

    /** Fails what is overdue. The machine stops it, in the usual order, when it next settles. */
    public GroupProgress enforce(GroupMachine machine, GroupProgress start, List<GroupMachine.Effect> effects) {
        if (!start.begun()) return start;
        if (start.timedSince() == null) return start.withTimedSince(machine.now());
        GroupProgress progress = start;
        for (Task task : group.tasks()) {
            Instant deadline = deadlineOf(task, start);
            if (deadline == null || deadline.isAfter(machine.now())) continue;
            TaskEvent event = TaskEvents.fatal("Exceeded max_run_duration of " + Durations.format(limit));
            TaskInput input =
                    Role.of(task) == Role.POSTSTOP ? new TaskInput.Stop(event, true) : new TaskInput.Note(event);
            progress = machine.feed(progress, task.name(), input, effects);
            if (!progress.isEnding()) progress = progress.withEndingSince(machine.now());
        }
        return progress;
    }

    public Stream<Instant> deadlines(GroupProgress progress) {
        return group.tasks().stream().flatMap(task -> Stream.ofNullable(deadlineOf(task, progress)));
    }

    private @Nullable Instant deadlineOf(Task task, GroupProgress progress) {
        TaskProgress of = progress.of(task.name());
        if (of.isDead() || of.goal() == TaskProgress.Goal.STOP) return null;
        Instant since;
        if (Role.of(task) == Role.POSTSTOP)
            since = of.stage().hasProcess() ? of.state().startedAt() : null;
        else since = progress.isEnding() ? null : progress.timedSince();
        return since == null ? null : Collections.max(List.of(since.plus(limit), notBefore));
    }
}
