package dev.caravan.model.alloc;

import dev.caravan.model.Id;
import dev.caravan.model.codec.Shared;
import dev.caravan.model.codec.UnixNanos;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How an allocation relates to others.
 *
 * @param reschedules the latest failures that led to it, oldest first
 * @param followupEvalId the evaluation that will replace it once its reschedule delay is over
 * @param volumesReleased an operator has freed its successor from its sticky volumes
 */
@Shared
@RecordBuilder
public record Lineage(
        @Nullable Id previous,
        @Nullable Id next,
        List<RescheduleEvent> reschedules,
        @Nullable Id followupEvalId,
        List<Id> preempted,
        @Nullable Id preemptedBy,
        boolean volumesReleased)
        implements LineageBuilder.With {
    public static final Lineage NONE = new Lineage(null, null, List.of(), null, List.of(), null, false);

    public record RescheduleEvent(@UnixNanos Instant rescheduleTime, Id prevAllocId, Id prevNodeId, Duration delay) {}
}
