package dev.caravan.model.view;

import dev.caravan.model.Id;
import dev.caravan.model.alloc.AllocMetric;
import dev.caravan.model.alloc.AllocReport;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.StatusChange;
import dev.caravan.model.codec.Inline;
import dev.caravan.model.codec.OmitEmpty;
import dev.caravan.model.codec.Vestigial;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * An allocation in full.
 *
 * @param job left out of events
 * @param resources this and the next two repeat {@code AllocatedResources} in the older form, which Nomad's CLI reads
 */
@Vestigial(texts = "SigningKeyID")
public record AllocationView(
        @Inline AllocationStub stub,
        @OmitEmpty @Nullable JobView job,
        ResourcesView.Flat resources,
        ResourcesView.Flat sharedResources,
        Map<String, ResourcesView.Flat> taskResources,
        AllocMetric metrics,
        @Nullable Id deploymentId,
        @Nullable Id previousAllocation,
        @OmitEmpty List<StatusChange> allocStates,
        AllocReport.@Nullable NetworkStatus networkStatus,
        long allocModifyIndex) {

    public static AllocationView of(Allocation allocation, @Nullable JobView job) {
        ResourcesView given = ResourcesView.of(allocation);
        Map<String, ResourcesView.Flat> byTask = new TreeMap<>();
        given.tasks().forEach((name, task) -> byTask.put(name, task.flat()));
        double score = allocation.score();
        var chosen = new AllocMetric.NodeScore(allocation.nodeId(), score, Map.of("binpack", score));
        return new AllocationView(
                AllocationStub.of(allocation).withAllocatedResources(given),
                job,
                given.total(allocation.resources()),
                given.shared().flat(),
                byTask,
                allocation.origin().metrics().withScoreMetaData(List.of(chosen)),
                allocation.deploymentId(),
                allocation.lineage().previous(),
                allocation.outages(),
                allocation.report().networkStatus(),
                allocation.allocModifyIndex());
    }
}
