package dev.caravan.model.view;

import dev.caravan.model.version.JobStatus;
import java.util.List;

/**
 * Why a job's work is not running, as {@code /v1/job/:id/why} gives it.
 *
 * @param reasons those that concern the whole job
 * @param nodesHidden the caller may not read nodes, so their names, what they have and the remedies are left out
 */
public record JobDiagnosis(
        String jobId,
        String namespace,
        JobStatus status,
        List<String> reasons,
        List<Group> groups,
        boolean nodesHidden) {
    /**
     * @param unplaced how many allocations would find no place if the job were scheduled now
     * @param smallestChange what would make one more fit, if no node takes it as things are
     */
    public record Group(
            String name, int running, int unplaced, List<String> reasons, List<NodeSet> nodes, String smallestChange) {}

    /**
     * The nodes that first fail the same rule.
     *
     * @param names those of the first few, the nearest to fitting first
     * @param rule empty for nodes that would take an allocation
     */
    public record NodeSet(int count, List<String> names, String rule, String needed, String found) {}

    public JobDiagnosis withoutNodeDetails() {
        List<Group> hidden = groups.stream()
                .map(group -> new Group(
                        group.name,
                        group.running,
                        group.unplaced,
                        group.reasons,
                        group.nodes.stream()
                                .map(set -> new NodeSet(set.count, List.of(), set.rule, set.needed, ""))
                                .toList(),
                        ""))
                .toList();
        return new JobDiagnosis(jobId, namespace, status, reasons, hidden, true);
    }
}
