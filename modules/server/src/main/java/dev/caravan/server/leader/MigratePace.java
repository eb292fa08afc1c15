package dev.caravan.server.leader;

import static java.util.Objects.requireNonNull;

import dev.caravan.model.Id;
import dev.caravan.model.JobKey;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.job.MigrateStrategy;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.state.State;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How many of a group's allocations its migrate block lets move now, whether for a drain or for a rebalance. */
final class MigratePace {
    private record GroupKey(JobKey job, String group) {}

    private final State state;
    private final Map<GroupKey, List<Allocation>> waiting = new LinkedHashMap<>();

    MigratePace(State state) {
        this.state = state;
    }

    /** Whether its successor starts before it stops. Canaries are extra already. */
    boolean surges(Allocation allocation) {
        return !allocation.isCanary()
                && groupOf(allocation)
                        .map(TaskGroup::migrate)
                        .filter(MigrateStrategy::surges)
                        .isPresent();
    }

    void offer(Allocation allocation) {
        waiting.computeIfAbsent(keyOf(allocation), _ -> new ArrayList<>()).add(allocation);
    }

    /**
     * Those of the offered that may go now.
     *
     * @param stopping those that go whatever the pace
     */
    List<Allocation> due(List<Allocation> stopping) {
        Set<Id> gone = stopping.stream().map(Allocation::id).collect(Collectors.toSet());
        List<Allocation> due = new ArrayList<>();
        waiting.values()
                .forEach(candidates -> due.addAll(
                        candidates.subList(0, Math.clamp(spare(candidates.getFirst(), gone), 0, candidates.size()))));
        return due;
    }

    private long spare(Allocation first, Set<Id> gone) {
        TaskGroup group = groupOf(first).orElse(null);
        MigrateStrategy migrate = group == null ? null : group.migrate();
        if (group == null || migrate == null) return Long.MAX_VALUE;
        Stream<Allocation> known = state.allocationsOf(first.jobKey()).stream()
                .filter(allocation -> allocation.taskGroup().equals(first.taskGroup()) && !allocation.isUnknown());
        if (migrate.surges()) {
            // A copy is extra until its tasks have exited.
            return requireNonNull(migrate.surge())
                    - known.filter(allocation -> allocation.intent().surge()
                                    && !allocation.clientStatus().hasEnded())
                            .count();
        }
        if (migrate.maxParallel() == 0) return Long.MAX_VALUE;
        // As many as leave all but max_parallel of the group settled.
        long settled = known.filter(allocation -> !gone.contains(allocation.id()) && isSettled(allocation))
                .count();
        return settled - (group.count() - migrate.maxParallel());
    }

    private static boolean isSettled(Allocation allocation) {
        return allocation.isLive()
                && !allocation.intent().migrate()
                && !allocation.intent().surge()
                && (allocation.isHealthy() || allocation.isUnhealthy());
    }

    private Optional<TaskGroup> groupOf(Allocation allocation) {
        return state.jobs()
                .find(allocation.jobKey())
                .flatMap(stored -> stored.inForceFor(allocation.spec()).job().group(allocation.taskGroup()));
    }

    private static GroupKey keyOf(Allocation allocation) {
        return new GroupKey(allocation.jobKey(), allocation.taskGroup());
    }
}
