package dev.caravan.model.diff;

import dev.caravan.model.job.Task;
import java.util.List;

/** What changed in a task. The annotation says what that does to its allocations. */
public record TaskDiff(
        Change type, String name, List<FieldDiff> fields, List<ObjectDiff> objects, List<String> annotations) {

    static TaskDiff between(Change ofGroup, Versions<Task> task, boolean contextual) {
        Change type = task.change();
        BlockDiff block = BlockDiff.top(task, contextual, false);
        List<String> annotations = type == Change.NONE ? List.of() : List.of(effect(ofGroup, task));
        return new TaskDiff(type, task.latest().name(), block.fields(), block.objects(), annotations);
    }

    private static String effect(Change ofGroup, Versions<Task> task) {
        return switch (ofGroup) {
            case ADDED -> Effects.CREATE;
            case DELETED -> Effects.DESTROY;
            case EDITED, NONE -> Replacement.between(task.before(), task.after()) ? Effects.REPLACE : Effects.IN_PLACE;
        };
    }
}
