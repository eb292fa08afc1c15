package dev.caravan.model.view;

import dev.caravan.model.Id;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.alloc.DeploymentStatus;
import dev.caravan.model.alloc.DesiredStatus;
import dev.caravan.model.alloc.Intent;
import dev.caravan.model.alloc.Lineage;
import dev.caravan.model.alloc.TaskState;
import dev.caravan.model.codec.NullWhenEmpty;
import dev.caravan.model.codec.OmitEmpty;
import dev.caravan.model.codec.UnixNanos;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An allocation in a list. */
@RecordBuilder
public record AllocationStub(
        Id id,
        Id evalId,
        String name,
        String namespace,
        Id nodeId,
        String nodeName,
        String jobId,
        String jobType,
        long jobVersion,
        String taskGroup,
        @OmitEmpty @Nullable ResourcesView allocatedResources,
        DesiredStatus desiredStatus,
        String desiredDescription,
        DesiredTransition desiredTransition,
        ClientStatus clientStatus,
        String clientDescription,
        @NullWhenEmpty Map<String, TaskState> taskStates,
        @Nullable DeploymentStatus deploymentStatus,
        @Nullable Id followupEvalId,
        @Nullable Id nextAllocation,
        @Nullable RescheduleTracker rescheduleTracker,
        @NullWhenEmpty List<Id> preemptedAllocations,
        @Nullable Id preemptedByAllocation,
        long createIndex,
        long modifyIndex,
        @UnixNanos Instant createTime,
        @UnixNanos Instant modifyTime)
        implements AllocationStubBuilder.With {

    /** As in Nomad, what is not asked for is null. */
    public record DesiredTransition(
            @Nullable Boolean migrate,
            @Nullable Boolean migrateDisablePlacement,
            @Nullable Boolean reschedule,
            @Nullable Boolean forceReschedule,
            @Nullable Boolean noShutdownDelay) {

        static DesiredTransition of(Intent intent) {
            return new DesiredTransition(
                    ifSet(intent.migrate()),
                    ifSet(intent.migrateDisablePlacement()),
                    null,
                    ifSet(intent.forceReschedule()),
                    ifSet(intent.noShutdownDelay()));
        }

        private static @Nullable Boolean ifSet(boolean flag) {
            return flag ? Boolean.TRUE : null;
        }
    }

    public record RescheduleTracker(List<Lineage.RescheduleEvent> events) {}

    public static AllocationStub of(Allocation allocation) {
        Lineage lineage = allocation.lineage();
        return new AllocationStub(
                allocation.id(),
                allocation.origin().evalId(),
                allocation.name(),
                allocation.job().namespace(),
                allocation.nodeId(),
                allocation.nodeName(),
                allocation.job().id(),
                allocation.job().type(),
                allocation.spec().version(),
                allocation.taskGroup(),
                null,
                allocation.desiredStatus(),
                allocation.intent().description(),
                DesiredTransition.of(allocation.intent()),
                allocation.clientStatus(),
                allocation.report().description(),
                allocation.report().taskStates(),
                allocation.deploymentStatus(),
                lineage.followupEvalId(),
                lineage.next(),
                lineage.reschedules().isEmpty() ? null : new RescheduleTracker(lineage.reschedules()),
                lineage.preempted(),
                lineage.preemptedBy(),
                allocation.origin().createIndex(),
                allocation.modifyIndex(),
                allocation.origin().createTime(),
                allocation.modifyTime());
    }
}
