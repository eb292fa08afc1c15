package dev.caravan.model.alloc;

import dev.caravan.model.codec.Shared;
import io.soabase.recordbuilder.core.RecordBuilder;

/**
 * What the servers want of an allocation, and why.
 *
 * @param migrate the scheduler is to stop it and place a successor
 * @param migrateDisablePlacement with {@code migrate}: it gets no successor, as batch work cut off by a drain
 * @param forceReschedule if it has failed, it is to be replaced whatever its reschedule policy says
 * @param noShutdownDelay its node is to skip {@code shutdown_delay}
 */
@Shared
@RecordBuilder
public record Intent(
        DesiredStatus status,
        String description,
        boolean migrate,
        boolean migrateDisablePlacement,
        boolean forceReschedule,
        boolean noShutdownDelay)
        implements IntentBuilder.With {
    public static final Intent RUN = new Intent(DesiredStatus.RUN, "", false, false, false, false);

    public Intent ending(DesiredStatus how, String why) {
        return with().status(how).description(why).build();
    }
}
