package dev.caravan.model.diff;

import dev.caravan.model.job.Job;
import dev.caravan.model.job.TaskGroup;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What changed between two admitted versions of a job. Its type is {@code NONE} if and only if they are equal. */
public record JobDiff(
        Change type, String id, List<FieldDiff> fields, List<ObjectDiff> objects, List<TaskGroupDiff> taskGroups) {

    /**
     * Compares two versions, of which one may be absent. Every group and task is listed, changed or not.
     *
     * @param contextual whether a changed block also lists the fields that stayed the same
     */
    public static JobDiff between(@Nullable Job before, @Nullable Job after, boolean contextual) {
        Versions<Job> job = new Versions<>(before, after);
        BlockDiff block = BlockDiff.top(job, contextual, job.change() == Change.EDITED);
        List<TaskGroupDiff> groups = job.children(Job::taskGroups, TaskGroup::name).stream()
                .map(group -> TaskGroupDiff.between(group, contextual))
                .toList();
        return new JobDiff(job.change(), job.latest().id(), block.fields(), block.objects(), groups);
    }

    /** Adds what the scheduler would do, for each group by name. Counts of zero are dropped. */
    public JobDiff withUpdates(Map<String, Map<String, Long>> updates) {
        List<TaskGroupDiff> groups = new ArrayList<>();
        for (TaskGroupDiff group : taskGroups) {
            Map<String, Long> counts = new HashMap<>(updates.getOrDefault(group.name(), Map.of()));
            counts.values().removeIf(count -> count == 0);
            groups.add(group.withUpdates(counts));
        }
        return new JobDiff(type, id, fields, objects, List.copyOf(groups));
    }
}
