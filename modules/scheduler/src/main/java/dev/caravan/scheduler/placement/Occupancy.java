package dev.caravan.scheduler.placement;

import java.util.HashMap;
import java.util.Map;

/** Where one job's live allocations are, with the changes of the plan at hand. */
final class Occupancy {
    private final Map<Integer, Integer> wholeJob = new HashMap<>();
    private final Map<String, Map<Integer, Integer>> byGroup = new HashMap<>();

    void add(String group, int slot, int count) {
        wholeJob.merge(slot, count, Integer::sum);
        ofGroup(group).merge(slot, count, Integer::sum);
    }

    /** Counts by slot, which follow later changes. */
    Map<Integer, Integer> ofGroup(String group) {
        return byGroup.computeIfAbsent(group, _ -> new HashMap<>());
    }

    /** Counts by slot, which follow later changes. */
    Map<Integer, Integer> ofJob() {
        return wholeJob;
    }
}
