package dev.caravan.model.validation;

import dev.caravan.model.job.Job;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.TaskGroup;
import java.util.List;
import java.util.function.Predicate;

/** Warns of what a job needs that this version of Caravan lacks. Such a job is still stored whole. */
public final class NotBuilt {
    private record Feature(String name, Predicate<Job> neededBy) {}

    private static final List<Feature> FEATURES = List.of(
            inGroup("CSI volumes", group -> hasVolume(group, "csi")),
            inTask("CSI plugins", task -> task.csiPluginConfig() != null),
            inTask("devices", task -> !task.resources().devices().isEmpty()),
            inTask("NUMA scheduling", task -> task.resources().numa() != null),
            inTask("task schedules", task -> task.schedule() != null),
            new Feature("multiregion deployments", job -> job.multiregion() != null));

    private NotBuilt() {}

    /** The names of the missing features that a job needs. */
    public static List<String> neededBy(Job job) {
        return FEATURES.stream()
                .filter(feature -> feature.neededBy().test(job))
                .map(Feature::name)
                .toList();
    }

    static void warn(Job job, Place place) {
        for (Feature feature : FEATURES) {
            place.warnIf(
                    feature.neededBy().test(job),
                    "",
                    "this job needs " + feature.name() + ", which Caravan does not support yet");
        }
    }

    private static Feature inGroup(String name, Predicate<TaskGroup> neededBy) {
        return new Feature(name, job -> job.taskGroups().stream().anyMatch(neededBy));
    }

    private static Feature inTask(String name, Predicate<Task> neededBy) {
        return inGroup(name, group -> group.tasks().stream().anyMatch(neededBy));
    }

    private static boolean hasVolume(TaskGroup group, String type) {
        return group.volumes().values().stream()
                .anyMatch(volume -> volume.type().equals(type));
    }
}
