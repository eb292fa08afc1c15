package dev.caravan.state.command;

import dev.caravan.model.Id;
import dev.caravan.model.JobKey;
import dev.caravan.model.alloc.AllocMetric;
import dev.caravan.model.alloc.AllocatedResources;
import dev.caravan.model.deployment.DeploymentGroup;
import dev.caravan.model.eval.PlanAnnotations;
import dev.caravan.state.EventType;
import dev.caravan.state.Transaction;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the scheduler decided for one job. It names the job once, and holds only what differs between allocations; their
 * IDs are made when it is applied.
 *
 * @param evaluations those that it answers. The first is the one that new allocations name.
 * @param newDeployment the groups of a deployment to start, or none
 * @param inPlace the allocations that take on the job's current version where they are
 * @param resumed allocations that were replaced while they were unknown, and now take their seats back
 * @param postponed allocations whose successors must wait, as for a reschedule delay
 */
public record Plan(
        JobKey job,
        List<Id> evaluations,
        Map<String, DeploymentGroup> newDeployment,
        boolean completesDeployment,
        List<Stop> stops,
        List<Id> inPlace,
        List<Id> resumed,
        List<Batch> batches,
        List<Postponement> postponed,
        Outcome outcome)
        implements Command {

    public record Stop(String reason, List<Id> allocations) {}

    /**
     * New allocations of one group.
     *
     * @param versionOf an allocation whose version of the job they get, or null for the current version
     */
    public record Batch(String group, @Nullable Id versionOf, AllocMetric metrics, List<Placement> placements) {}

    /**
     * @param previous the allocation that it succeeds
     * @param rescheduleDelay set if it succeeds a failed one, and so uses up an attempt
     */
    public record Placement(
            int index,
            Id node,
            AllocatedResources resources,
            float score,
            boolean canary,
            @Nullable Id previous,
            @Nullable Duration rescheduleDelay,
            List<Id> preempts) {}

    public record Postponement(Instant until, List<Id> allocations) {}

    /**
     * @param failures why some allocations found no node, by group
     * @param queued how many those are, for every group of the job
     * @param quota the quota that holds some of them back, if one does
     * @param blocked the job's blocked evaluation, if it has one
     * @param partial the plan reached its size limit: the evaluations stay open, and another plan follows
     */
    public record Outcome(
            Map<String, AllocMetric> failures,
            Map<String, Integer> queued,
            String quota,
            PlanAnnotations annotations,
            @Nullable Id blocked,
            boolean partial) {}

    /** Whether it does anything but answer evaluations. */
    public boolean hasWork() {
        return !newDeployment.isEmpty()
                || completesDeployment
                || !stops.isEmpty()
                || !inPlace.isEmpty()
                || !resumed.isEmpty()
                || !batches.isEmpty()
                || !postponed.isEmpty();
    }

    @Override
    public void apply(Transaction transaction) {
        Id deployment = hasWork() ? new PlanApplication(transaction, this).apply() : null;
        if (!outcome.partial()) new PlanAnswers(transaction, this, deployment).apply();
    }

    @Override
    public EventType eventType() {
        return hasWork() ? EventType.PLAN_RESULT : EventType.EVALUATION_UPDATED;
    }
}
