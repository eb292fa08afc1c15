package dev.caravan.scheduler.reconcile;

import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.alloc.DesiredStatus;
import dev.caravan.model.version.JobSpec;

/** Which allocations count towards their group's size. */
public final class Seats {
    private Seats() {}

    /**
     * Whether an allocation takes up a place in its group, so that no other is started for that place unless it is
     * replaced. Besides live ones without a successor, these do: a failed one, until it is rescheduled, and batch work
     * of the current version that is done or was cut off by a drain. Collecting such an allocation would make its work
     * run again.
     */
    public static boolean isHeldBy(Allocation allocation, JobSpec current) {
        if (allocation.isLive()) return !allocation.isSuperseded();
        if (allocation.lineage().next() != null || allocation.spec().createIndex() != current.createIndex())
            return false;
        boolean wanted = allocation.desiredStatus() == DesiredStatus.RUN;
        boolean isCurrent = allocation.spec().isSameVersionAs(current);
        return switch (current.job().jobType()) {
            case SERVICE ->
                wanted
                        && allocation.clientStatus() == ClientStatus.FAILED
                        && !current.job().stop()
                        && current.job().group(allocation.taskGroup()).isPresent();
            case SYSTEM -> false;
            case BATCH, SYSBATCH -> isCurrent && (wanted || allocation.intent().migrateDisablePlacement());
        };
    }

    /** Whether anything but the scheduler's having no use for it ended it, if it has ended at all. */
    static boolean wasMeantToGoOn(Allocation allocation) {
        return allocation.clientStatus() == ClientStatus.LOST
                || allocation.desiredStatus() != DesiredStatus.STOP
                || allocation.intent().migrate();
    }
}
