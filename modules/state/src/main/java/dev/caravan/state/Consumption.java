package dev.caravan.state;

import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.node.NodePool;
import dev.caravan.model.quota.Amounts;
import org.jspecify.annotations.Nullable;
import org.pcollections.TreePMap;

/** What the live allocations under one quota ask for together, and by the node pools of their jobs. */
public record Consumption(Amounts total, TreePMap<String, Amounts> byPool) {
    static final Consumption NONE = new Consumption(Amounts.ZERO, TreePMap.empty());

    /** A job in the pool "all" may be on any node, so it counts in every pool. */
    public Amounts inPool(String pool) {
        return pool.equals(NodePool.ALL) ? askedIn(pool) : askedIn(pool).plus(askedIn(NodePool.ALL), 1);
    }

    private Amounts askedIn(String pool) {
        return byPool.getOrDefault(pool, Amounts.ZERO);
    }

    public Consumption plus(Job job, TaskGroup group, int times) {
        Amounts amounts = Amounts.of(group);
        return new Consumption(
                total.plus(amounts, times),
                byPool.plus(job.nodePool(), askedIn(job.nodePool()).plus(amounts, times)));
    }

    /** Counts the allocation only if it is live. */
    public Consumption plus(@Nullable Allocation allocation, int times) {
        return allocation == null || !allocation.isLive() ? this : plus(allocation.job(), allocation.group(), times);
    }
}
