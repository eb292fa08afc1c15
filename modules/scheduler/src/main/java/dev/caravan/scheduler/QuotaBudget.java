package dev.caravan.scheduler;

import dev.caravan.model.Id;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.node.NodePool;
import dev.caravan.model.quota.Amounts;
import dev.caravan.model.quota.QuotaLimit;
import dev.caravan.state.Consumption;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What one plan may still take of a quota. Where usage is already past a limit, as after that was lowered, the plan may
 * take what it frees, so that updates and drains go on.
 */
final class QuotaBudget {
    private enum Dimension {
        CPU("cpu"),
        CORES("cores"),
        MEMORY("memory"),
        MEMORY_MAX("memory_max");

        private final String label;

        Dimension(String label) {
            this.label = label;
        }

        long in(Amounts amounts) {
            return switch (this) {
                case CPU -> amounts.cpu();
                case CORES -> amounts.cores();
                case MEMORY -> amounts.memoryMb();
                case MEMORY_MAX -> amounts.memoryMaxMb();
            };
        }
    }

    private final String quota;
    private final QuotaLimit.RegionLimit limit;
    private final Consumption atStart;
    private final Set<Id> released = new HashSet<>();
    private Consumption used;

    QuotaBudget(String quota, QuotaLimit.RegionLimit limit, Consumption atStart) {
        this.quota = quota;
        this.limit = limit;
        this.atStart = atStart;
        used = atStart;
    }

    String quota() {
        return quota;
    }

    void release(Allocation stopped) {
        if (released.add(stopped.id())) used = used.plus(stopped, -1);
    }

    void book(Job version, TaskGroup group, @Nullable Allocation replaced) {
        if (replaced != null) release(replaced);
        used = used.plus(version, group, 1);
    }

    /** The limits that one more allocation would pass. */
    List<String> objectionsTo(Job version, TaskGroup group, @Nullable Allocation replaced) {
        boolean frees = replaced != null && !released.contains(replaced.id());
        Consumption needed = used.plus(frees ? replaced : null, -1).plus(version, group, 1);
        boolean unbounded =
                group.tasks().stream().anyMatch(task -> task.resources().memoryMaxMb() < 0);
        List<String> objections = passed(limit.amounts(), atStart.total(), needed.total(), unbounded);
        for (QuotaLimit.PoolLimit inPool : limit.nodePools()) {
            String pool = inPool.nodePool();
            if (!version.nodePool().equals(pool) && !version.nodePool().equals(NodePool.ALL)) continue;
            for (String objection : passed(inPool.amounts(), atStart.inPool(pool), needed.inPool(pool), unbounded))
                objections.add(objection + " in node pool " + pool);
        }
        return List.copyOf(objections);
    }

    private static List<String> passed(Amounts limits, Amounts atStart, Amounts needed, boolean unboundedMemory) {
        List<String> passed = new ArrayList<>();
        for (Dimension dimension : Dimension.values()) {
            if (dimension.in(limits) == 0) continue;
            long most = Math.max(0, dimension.in(limits));
            if (dimension == Dimension.MEMORY_MAX && unboundedMemory) {
                passed.add("memory_max exhausted (unlimited needed > %d limit)".formatted(most));
            } else if (dimension.in(needed) > Math.max(most, dimension.in(atStart))) {
                passed.add(
                        "%s exhausted (%d needed > %d limit)".formatted(dimension.label, dimension.in(needed), most));
            }
        }
        return passed;
    }
}
