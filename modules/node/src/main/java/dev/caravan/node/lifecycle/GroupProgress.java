package dev.caravan.node.lifecycle;

import static java.util.Objects.requireNonNull;

import dev.caravan.model.FrozenMap;
import dev.caravan.model.alloc.AllocReport;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.alloc.TaskState;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.service.ServiceInstance;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where an allocation is in its life. It is stored, so that an agent that restarts carries on from it.
 *
 * @param begun the node has let it start, so it holds its ports and owes its poststop tasks
 * @param endingSince when its services were withdrawn; from then on only poststop tasks start
 * @param health the latest verdict, which may be for an earlier deployment
 * @param timedSince from when its {@code max_run_duration} counts
 */
@RecordBuilder
public record GroupProgress(
        Map<String, TaskProgress> tasks,
        boolean begun,
        @Nullable Instant endingSince,
        AllocReport.@Nullable Health health,
        @Nullable Instant timedSince,
        @Nullable PacedRestart pacedRestart)
        implements GroupProgressBuilder.With {

    public static GroupProgress received(TaskGroup group, Instant now) {
        var tasks = new HashMap<String, TaskProgress>();
        for (Task task : group.tasks()) tasks.put(task.name(), TaskProgress.received(now));
        return new GroupProgress(FrozenMap.copyOf(tasks), false, null, null, null, null);
    }

    public TaskProgress of(String task) {
        return requireNonNull(tasks.get(task), task);
    }

    public GroupProgress withTask(String task, TaskProgress progress) {
        var changed = new HashMap<>(tasks);
        changed.put(task, progress);
        return withTasks(FrozenMap.copyOf(changed));
    }

    public boolean isEnding() {
        return endingSince != null;
    }

    /** It has used its turn to restart, and is not healthy again yet. */
    public boolean isRestartingInTurn() {
        return pacedRestart != null && pacedRestart.begun();
    }

    public boolean hasEnded() {
        return tasks.values().stream().allMatch(TaskProgress::isDead);
    }

    /** An allocation is reported as ended only when its last process is gone, for then its resources are handed on. */
    public AllocReport report(List<ServiceInstance> services, AllocReport.@Nullable NetworkStatus network) {
        var states = new HashMap<String, TaskState>();
        tasks.forEach((name, task) -> states.put(name, task.state()));
        ClientStatus status = status();
        String description = switch (status) {
            case FAILED -> "Failed tasks";
            case COMPLETE -> "All tasks have completed";
            case RUNNING -> "Tasks are running";
            default -> "No tasks have started";
        };
        return new AllocReport(
                status,
                description,
                FrozenMap.copyOf(states),
                health,
                services,
                network,
                pacedRestart == null ? null : pacedRestart.request());
    }

    private ClientStatus status() {
        if (hasEnded()) {
            return tasks.values().stream().allMatch(TaskProgress::hasSucceeded)
                    ? ClientStatus.COMPLETE
                    : ClientStatus.FAILED;
        }
        boolean running = isEnding()
                || tasks.values().stream().anyMatch(task -> task.stage().hasProcess());
        return running ? ClientStatus.RUNNING : ClientStatus.PENDING;
    }
}
