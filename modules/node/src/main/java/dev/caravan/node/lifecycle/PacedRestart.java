package dev.caravan.node.lifecycle;

import dev.caravan.model.FrozenMap;
import dev.caravan.model.alloc.RestartRequest;
import dev.caravan.model.alloc.TaskEvent;
import dev.caravan.model.job.TaskGroup;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A restart under {@code change_max_parallel}: it waits for its turn, and keeps the turn until the allocation is healthy
 * again. It is stored, so that an agent that restarts carries on with it.
 *
 * @param outdated for each task that has yet to restart, the run that has the old file
 * @param begun it has used its turn
 */
public record PacedRestart(RestartRequest request, Map<String, Integer> outdated, boolean begun) {
    /** Notes that a running task's templates have changed. */
    public static GroupProgress ask(GroupProgress progress, String task, int maxParallel, Instant now) {
        PacedRestart earlier = progress.pacedRestart();
        Map<String, Integer> outdated = new HashMap<>(earlier == null ? Map.of() : earlier.outdated);
        boolean isNews = outdated.put(task, progress.of(task).runs()) == null;
        var request = new RestartRequest(earlier == null ? now : earlier.request.since(), now, maxParallel);
        TaskEvent event = TaskEvents.waiting(
                "Template",
                "Template re-rendered; waiting for a turn to restart (change_max_parallel = %d)"
                        .formatted(maxParallel));
        return (isNews ? progress.withTask(task, progress.of(task).noting(event, now)) : progress)
                .withPacedRestart(
                        new PacedRestart(request, FrozenMap.copyOf(outdated), earlier != null && earlier.begun));
    }

    /**
     * Takes the step that is due.
     *
     * @param granted the request that the servers have given a turn
     * @param checksPassingSince null while a check that matters does not pass
     */
    public GroupProgress step(
            GroupMachine machine,
            GroupProgress progress,
            @Nullable Instant granted,
            @Nullable Instant checksPassingSince,
            List<GroupMachine.Effect> effects) {
        // The request of one that ends during its turn tells the servers to wait for its successor.
        if (progress.isEnding()) return begun ? progress : progress.withPacedRestart(null);
        Map<String, Integer> left = stillOutdated(progress);
        Instant healthyAt = healthyAt(machine.group(), progress, checksPassingSince);
        if (healthyAt != null) {
            if (healthyAt.isAfter(machine.now())) return progress;
            // A change that came meanwhile goes to the back of the line.
            var again = new RestartRequest(machine.now(), request.changedAt(), request.maxParallel());
            return progress.withPacedRestart(left.isEmpty() ? null : new PacedRestart(again, left, false));
        }
        if (left.isEmpty()) return begun ? progress : progress.withPacedRestart(null);
        if (!request.since().equals(granted)) return progress;
        GroupProgress restarted = progress;
        for (String task : left.keySet())
            restarted = machine.feed(restarted, task, TaskInput.Restart.FOR_TEMPLATE, effects);
        return restarted.withPacedRestart(new PacedRestart(request, Map.of(), true));
    }

    /** When it will have been well for long enough since it used its turn; null if it is not well now. */
    public @Nullable Instant healthyAt(TaskGroup group, GroupProgress progress, @Nullable Instant checksPassingSince) {
        if (!begun || progress.isEnding()) return null;
        return HealthRules.afterRestart(group, request.since()).healthyAt(group, progress, checksPassingSince);
    }

    /** A task that has restarted for any other reason has read the new file. */
    private Map<String, Integer> stillOutdated(GroupProgress progress) {
        Map<String, Integer> left = new HashMap<>(outdated);
        left.entrySet().removeIf(entry -> {
            TaskProgress task = progress.of(entry.getKey());
            return task.runs() != entry.getValue() || task.stage() != TaskProgress.Stage.RUNNING;
        });
        return FrozenMap.copyOf(left);
    }
}
