package dev.caravan.scheduler.placement;

import dev.caravan.model.FrozenMap;
import dev.caravan.model.alloc.AllocMetric;
import dev.caravan.model.job.Job;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Counts the nodes that each rule and each resource rules out for a group. A node counts for the first that does. */
final class Explanation {
    private final Ledger ledger;
    private final String pool;
    private final int inPool;
    private final BitSet evaluated;
    private final BitSet filtered;
    private final BitSet exhausted = new BitSet();
    private final Map<String, Integer> byRule = new HashMap<>();
    private final Map<String, Integer> byDimension = new HashMap<>();

    Explanation(Ledger ledger, Job job, Requirements requirements) {
        this.ledger = ledger;
        pool = job.nodePool();
        evaluated = ledger.takingWork();
        evaluated.and(ledger.meeting(requirements.pool()));
        inPool = evaluated.cardinality();
        evaluated.and(ledger.meeting(requirements.datacenters()));
        BitSet left = (BitSet) evaluated.clone();
        for (NodeRule rule : requirements.rules()) {
            int before = left.cardinality();
            left.and(ledger.meeting(rule));
            if (left.cardinality() < before) byRule.merge(rule.reason(), before - left.cardinality(), Integer::sum);
        }
        filtered = (BitSet) evaluated.clone();
        filtered.andNot(left);
    }

    void filtered(int slot, String reason) {
        filtered.set(slot);
        byRule.merge(reason, 1, Integer::sum);
    }

    void exhausted(int slot, String dimension) {
        exhausted.set(slot);
        byDimension.merge(dimension, 1, Integer::sum);
    }

    AllocMetric metrics() {
        return new AllocMetric(
                pool,
                inPool,
                ledger.countByDatacenter(evaluated),
                evaluated.cardinality(),
                filtered.cardinality(),
                ledger.countByClass(filtered),
                FrozenMap.copyOf(byRule),
                exhausted.cardinality(),
                ledger.countByClass(exhausted),
                FrozenMap.copyOf(byDimension),
                List.of(),
                "",
                0,
                List.of());
    }
}
