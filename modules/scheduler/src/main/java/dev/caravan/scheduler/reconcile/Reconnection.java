package dev.caravan.scheduler.reconcile;

import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.alloc.TaskState;
import dev.caravan.model.job.Disconnect;
import dev.caravan.model.job.Task;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which of two allocations keeps a seat, when one was replaced while its node was disconnected and is now back. */
final class Reconnection {
    private Reconnection() {}

    static boolean keepsOriginal(Allocation original, Allocation replacement, @Nullable Disconnect rules) {
        // Batch work that the replacement has finished need not be finished twice.
        if (replacement.clientStatus() == ClientStatus.COMPLETE
                && !replacement.intent().migrate()) return false;
        if (!replacement.isLive()
                || replacement.isUnknown()
                || replacement.intent().migrate()) return true;
        if (replacement.spec().jobModifyIndex() > original.spec().jobModifyIndex()) return false;
        return switch (rules == null ? Disconnect.Reconcile.BEST_SCORE : rules.reconcileKind()) {
            case KEEP_ORIGINAL -> true;
            case KEEP_REPLACEMENT -> false;
            case BEST_SCORE -> original.score() >= replacement.score();
            case LONGEST_RUNNING -> !upSince(original).isAfter(upSince(replacement));
        };
    }

    /** When its leader task last started, or without one the first of its main tasks; the far future if none runs. */
    private static Instant upSince(Allocation allocation) {
        List<Task> tasks = allocation.group().tasks();
        boolean hasLeader = tasks.stream().anyMatch(Task::leader);
        return tasks.stream()
                .filter(task -> hasLeader ? task.leader() : task.lifecycle() == null)
                .map(task -> allocation.report().taskStates().get(task.name()))
                .filter(state -> state != null && state.state() == TaskState.Phase.RUNNING)
                .flatMap(state -> Stream.ofNullable(latest(state.startedAt(), state.lastRestart())))
                .min(Comparator.naturalOrder())
                .orElse(Instant.MAX);
    }

    private static @Nullable Instant latest(@Nullable Instant one, @Nullable Instant other) {
        return one == null || (other != null && other.isAfter(one)) ? other : one;
    }
}
