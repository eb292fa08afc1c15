package dev.caravan.model.view;

import dev.caravan.model.FrozenMap;
import dev.caravan.model.Id;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.Scaling;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.version.JobSpec;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Scaling blocks as an autoscaler sees them. An ID and a target follow from where a block stands, and are not stored. */
public final class ScalingPolicies {
    private ScalingPolicies() {}

    public static List<Scaling> of(JobSpec spec) {
        return identified(spec).taskGroups().stream()
                .flatMap(group -> Stream.concat(
                        Stream.ofNullable(group.scaling()),
                        group.tasks().stream().flatMap(task -> task.scalingPolicies().stream())))
                .toList();
    }

    /** The job with the IDs, targets and indexes of its scaling blocks filled in. */
    static Job identified(JobSpec spec) {
        Job job = spec.job();
        if (job.taskGroups().stream().noneMatch(ScalingPolicies::scales)) return job;
        return job.withTaskGroups(job.taskGroups().stream()
                .map(group -> group.with()
                        .scaling(group.scaling() == null ? null : identified(spec, group.scaling(), group, null))
                        .tasks(group.tasks().stream()
                                .map(task -> task.withScalingPolicies(task.scalingPolicies().stream()
                                        .map(policy -> identified(spec, policy, group, task))
                                        .toList()))
                                .toList())
                        .build())
                .toList());
    }

    private static boolean scales(TaskGroup group) {
        return group.scaling() != null
                || group.tasks().stream()
                        .anyMatch(task -> !task.scalingPolicies().isEmpty());
    }

    private static Scaling identified(JobSpec spec, Scaling policy, TaskGroup group, @Nullable Task task) {
        Map<String, String> target = new TreeMap<>();
        target.put("Namespace", spec.job().namespace());
        target.put("Job", spec.job().id());
        target.put("Group", group.name());
        if (task != null) target.put("Task", task.name());
        return policy.with()
                .id(Id.hashOf(spec.createIndex() + policy.type() + target).toString())
                .target(FrozenMap.copyOf(target))
                .createIndex(spec.createIndex())
                .modifyIndex(spec.jobModifyIndex())
                .build();
    }
}
