package dev.caravan.model.alloc;

import dev.caravan.model.Id;
import dev.caravan.model.codec.Shared;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What the servers want of an allocation, and why.
 *
 * @param migrate the scheduler is to stop it and place a successor
 * @param migrateDisablePlacement with {@code migrate}: it gets no successor, as batch work cut off by a drain
 * @param forceReschedule if it has failed, it is to be replaced whatever its reschedule policy says
 * @param noShutdownDelay its node is to skip {@code shutdown_delay}
 * @param surge the scheduler is to place a successor beside it; {@code migrate} follows once that is healthy
 * @param moveTo the node that a rebalance wants its successor on; it waits its turn until {@code migrate} or {@code surge}
 * @param restartTurn the {@link RestartRequest#since} of its latest request that was granted
 */
@Shared
@RecordBuilder
public record Intent(
        DesiredStatus status,
        String description,
        boolean migrate,
        boolean migrateDisablePlacement,
        boolean forceReschedule,
        boolean noShutdownDelay,
        boolean surge,
        @Nullable Id moveTo,
        @Nullable Instant restartTurn)
        implements IntentBuilder.With {
    public static final Intent RUN = new Intent(DesiredStatus.RUN, "", false, false, false, false, false, null, null);

    public Intent ending(DesiredStatus how, String why) {
        return with().status(how).description(why).build();
    }

    /** It is not to be stopped yet, but a move is due or has begun. */
    public boolean awaitsMove() {
        return !migrate && (surge || moveTo != null);
    }
}
