package dev.caravan.scheduler.placement;

import dev.caravan.model.job.Constraint;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.Operator;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.node.NodeProfile;
import java.util.ArrayList;
import java.util.List;

/**
 * A {@code distinct_hosts} or {@code distinct_property} constraint: at most {@code limit} allocations share a value of
 * the property.
 *
 * @param wholeJob it counts the allocations of every group, not only of its own
 */
record Separation(String property, int limit, boolean wholeJob) {
    private static final String HOST = "${node.unique.id}";

    static List<Separation> of(Job job, TaskGroup group) {
        List<Separation> found = new ArrayList<>();
        add(job.constraints(), true, found);
        add(group.constraints(), false, found);
        for (Task task : group.tasks()) add(task.constraints(), false, found);
        return found;
    }

    private static void add(List<Constraint> constraints, boolean wholeJob, List<Separation> found) {
        for (Constraint constraint : constraints) {
            String value = constraint.rTarget();
            if (constraint.operator() == Operator.DISTINCT_HOSTS && !value.equalsIgnoreCase("false")) {
                found.add(new Separation(HOST, 1, wholeJob));
            } else if (constraint.operator() == Operator.DISTINCT_PROPERTY) {
                found.add(
                        new Separation(constraint.lTarget(), value.isEmpty() ? 1 : Integer.parseInt(value), wholeJob));
            }
        }
    }

    boolean isByHost() {
        return property.equals(HOST);
    }

    String reasonOn(NodeProfile node, int used) {

        String value = NodeRule.valueOf(property, node);
        if (value == null) return "missing property \"%s\"".formatted(property);
        return "distinct_property: %s=%s used by %d allocs".formatted(property, value, used);
    }
}
