package dev.caravan.model.alloc;

import dev.caravan.model.Id;
import dev.caravan.model.codec.NullWhenEmpty;
import dev.caravan.model.codec.OmitEmpty;
import dev.caravan.model.codec.Vestigial;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import java.util.Map;

/**
 * How the scheduler narrowed the nodes down for a group, and so why it found none if it did not.
 *
 * @param nodesAvailable the nodes that take work in the job's pool, by those datacenters that it may use
 * @param quotaExhausted the limits of its namespace's quota that one more allocation would pass
 * @param gang in a gang, how much of the job would have fitted
 * @param coalescedFailures how many more allocations of the group failed for the same reasons
 */
@RecordBuilder
@Vestigial(
        numbers = "AllocationTime",
        nulls = {"ResourcesExhausted", "Scores"})
public record AllocMetric(
        String nodePool,
        int nodesInPool,
        Map<String, Integer> nodesAvailable,
        int nodesEvaluated,
        int nodesFiltered,
        Map<String, Integer> classFiltered,
        Map<String, Integer> constraintFiltered,
        int nodesExhausted,
        Map<String, Integer> classExhausted,
        Map<String, Integer> dimensionExhausted,
        @NullWhenEmpty List<String> quotaExhausted,
        @OmitEmpty String gang,
        int coalescedFailures,
        List<NodeScore> scoreMetaData)
        implements AllocMetricBuilder.With {

    /** Filled in by the API from the allocation's own score, so that siblings can share the rest. */
    public record NodeScore(Id nodeId, double normScore, Map<String, Double> scores) {}
}
