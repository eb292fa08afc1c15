package dev.caravan.model.diff;

import dev.caravan.model.FrozenMap;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.TaskGroup;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What changed in a group.
 *
 * @param updates how many allocations the scheduler would "create", "destroy", "ignore" and so on
 */
public record TaskGroupDiff(
        Change type,
        String name,
        List<FieldDiff> fields,
        List<ObjectDiff> objects,
        List<TaskDiff> tasks,
        Map<String, Long> updates) {

    static TaskGroupDiff between(Versions<TaskGroup> group, boolean contextual) {
        Change type = group.change();
        BlockDiff block = BlockDiff.top(group, contextual, type == Change.EDITED);
        int growth = count(group.after()) - count(group.before());
        List<FieldDiff> fields = block.fields().stream()
                .map(field -> field.name().equals("Count") && growth != 0
                        ? field.annotated(growth > 0 ? Effects.CREATE : Effects.DESTROY)
                        : field)
                .toList();
        List<TaskDiff> tasks = group.children(TaskGroup::tasks, Task::name).stream()
                .map(task -> TaskDiff.between(type, task, contextual))
                .toList();
        return new TaskGroupDiff(type, group.latest().name(), fields, block.objects(), tasks, Map.of());
    }

    private static int count(@Nullable TaskGroup group) {
        return group == null ? 0 : group.count();
    }

    TaskGroupDiff withUpdates(Map<String, Long> counts) {
        return new TaskGroupDiff(type, name, fields, objects, tasks, FrozenMap.copyOf(counts));
    }
}
