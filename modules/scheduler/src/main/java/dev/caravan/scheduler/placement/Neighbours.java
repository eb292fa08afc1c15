package dev.caravan.scheduler.placement;

import dev.caravan.model.job.Job;
import dev.caravan.model.job.Spread;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.node.NodeProfile;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a job's other allocations mean for one more of a group: its spreads, and its distinct constraints. */
final class Neighbours {
    private final Ledger ledger;
    private final List<Distribution> distributions = new ArrayList<>();
    private final Map<Separation, Distribution> separations = new LinkedHashMap<>();
    /** The group's own allocations by slot, which follow the plan. */
    private final Map<Integer, Integer> own;

    /** The allocations that keep the group off their nodes altogether, by slot. */
    private Map<Integer, Integer> rivals = Map.of();

    Neighbours(Ledger ledger, Job job, TaskGroup group, Occupancy occupancy) {
        this.ledger = ledger;
        own = occupancy.ofGroup(group.name());
        for (List<Spread> spreads : List.of(job.spreads(), group.spreads())) {
            for (Spread spread : spreads) track(Distribution.of(spread, group.count()), own);
        }
        boolean apartFromJob = false;
        for (Separation separation : Separation.of(job, group)) {
            Map<Integer, Integer> counted = separation.wholeJob() ? occupancy.ofJob() : own;
            if (!separation.isByHost()) {
                var distribution = Distribution.atMost(separation.limit(), separation.property());
                separations.put(separation, distribution);
                track(distribution, counted);
            } else if (!apartFromJob) {
                rivals = counted;
                apartFromJob = separation.wholeJob();
            }
        }
    }

    private void track(Distribution distribution, Map<Integer, Integer> counts) {
        distributions.add(distribution);
        counts.forEach((slot, count) -> distribution.cellOf(ledger.host(slot).profile()).count += count);
    }

    /** One of the group's own has come to a node, or left it. */
    void add(int slot, int count) {

        for (Distribution.Cell cell : cellsOf(slot)) cell.count += count;
    }

    int ownOn(int slot) {
        return own.isEmpty() ? 0 : own.getOrDefault(slot, 0);
    }

    /** The slots on which the group has one of its own, or a rival. */
    BitSet occupied() {
        BitSet slots = new BitSet();
        own.keySet().forEach(slots::set);
        rivals.keySet().forEach(slots::set);
        return slots;
    }

    boolean hasRivalOn(int slot) {
        return !rivals.isEmpty() && rivals.getOrDefault(slot, 0) > 0;
    }

    boolean looksAtProperties() {
        return !distributions.isEmpty();
    }

    /** Nodes with the same cells are alike in this respect, now and after any placement. */
    List<Distribution.Cell> cellsOf(int slot) {
        if (distributions.isEmpty()) return List.of();
        List<Distribution.Cell> cells = new ArrayList<>(distributions.size());
        for (Distribution distribution : distributions)
            cells.add(distribution.cellOf(ledger.host(slot).profile()));
        return cells;
    }

    /** The distinct constraint that keeps the group off a node, as the metrics name it. */
    @Nullable
    String objectionTo(int slot) {
        if (hasRivalOn(slot)) return "distinct_hosts";
        NodeProfile node = ledger.host(slot).profile();
        for (var entry : separations.entrySet()) {
            Distribution.Cell cell = entry.getValue().cellOf(node);
            if (cell.welcome() == Distribution.FORBIDDEN) return entry.getKey().reasonOn(node, cell.count);
        }
        return null;
    }
}
