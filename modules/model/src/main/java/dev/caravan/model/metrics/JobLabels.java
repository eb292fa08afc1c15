package dev.caravan.model.metrics;

import dev.caravan.model.job.Job;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The labels of a figure about a job's group. A launched job also names its parent, and which launch it is. */
public final class JobLabels {
    private JobLabels() {}

    /** The caller may add to them. */
    public static Map<String, String> of(Job job, String group) {
        Map<String, String> labels =
                new TreeMap<>(Map.of("job", job.id(), "namespace", job.namespace(), "task_group", group));
        if (job.parentId().isEmpty()) return labels;
        labels.put("parent_id", job.parentId());
        for (String kind : List.of("dispatch", "periodic")) {
            String prefix = job.parentId() + "/" + kind + "-";
            if (job.id().startsWith(prefix)) labels.put(kind + "_id", job.id().substring(prefix.length()));
        }
        return labels;
    }
}
