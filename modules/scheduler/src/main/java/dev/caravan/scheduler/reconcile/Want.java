package dev.caravan.scheduler.reconcile;

import dev.caravan.model.Id;
import dev.caravan.model.alloc.Allocation;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * An allocation that should be placed.
 *
 * @param versionOf an allocation whose version of the job it gets, or null for the current version
 * @param previous the allocation that it succeeds
 * @param stopsPrevious the reason with which {@code previous} is stopped, but only if this one finds a node
 * @param node the node that it is for, in a system job
 */
@RecordBuilder
public record Want(
        String group,
        int index,
        boolean canary,
        @Nullable Allocation versionOf,
        @Nullable Allocation previous,
        @Nullable String stopsPrevious,
        @Nullable Duration rescheduleDelay,
        @Nullable Id node)
        implements WantBuilder.With {

    /** The allocation that is stopped if this one finds a node. */
    public @Nullable Allocation replaced() {
        return stopsPrevious == null ? null : previous;
    }

    static Want fresh(String group, int index) {
        return new Want(group, index, false, null, null, null, null, null);
    }

    static Want successorOf(Allocation previous) {
        return new Want(previous.taskGroup(), previous.index(), false, null, previous, null, null, null);
    }

    static Want updateOf(Allocation previous) {
        return successorOf(previous).withStopsPrevious("alloc is being updated due to job update");
    }
}
