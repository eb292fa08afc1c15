package dev.caravan.scheduler.placement;

import dev.caravan.model.job.Affinity;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Every candidate node of a group in order of preference, kept up to date as allocations are placed.
 *
 * <p>Affinities and spreads count first, then having few of the group's own, then packing. Nodes that no spread or
 * distinct property tells apart form a bucket, and each bucket is a {@link Tournament} over one long for each node. Each
 * placement takes a look at every bucket, and a logarithmic update. Setting up takes a pass over the candidates, unless there
 * is one bucket and the {@link TournamentCache} has it.
 */
final class Ranking {
    static final int NONE = -1;

    // A rank, from its highest bits down: affinity, own allocations (inverted), packing, slot (inverted).
    private static final int SLOT_BITS = 20;
    private static final int PACKING_BITS = 21;
    private static final int OWN_BITS = 10;
    private static final int AFFINITY_BITS = 12;
    private static final int AFFINITY_SHIFT = SLOT_BITS + PACKING_BITS + OWN_BITS;
    private static final int AFFINITY_OFFSET = 1 << (AFFINITY_BITS - 1);
    private static final float PACKING_STEPS = mask(PACKING_BITS) / (2 * Packing.RANGE);
    private static final long OUT = -1;

    private final Ledger ledger;
    private final Demand demand;
    private final Packing packing;
    private final Neighbours neighbours;
    private final int[] affinity;
    private final Map<List<Distribution.Cell>, Bucket> buckets = new LinkedHashMap<>();

    private record Bucket(List<Distribution.Cell> cells, Tournament nodes) {
        double welcome() {
            double sum = 0;
            for (Distribution.Cell cell : cells) sum += cell.welcome();
            return sum;
        }
    }

    Ranking(
            Ledger ledger,
            BitSet candidates,
            Demand demand,
            Packing packing,
            Neighbours neighbours,
            List<Affinity> affinities) {
        this.ledger = ledger;
        this.demand = demand;
        this.packing = packing;
        this.neighbours = neighbours;
        affinity = new int[affinities.isEmpty() ? 0 : ledger.size()];
        for (Affinity each : affinities) {
            ledger.meeting(new NodeRule.Compares(each)).stream().forEach(slot -> affinity[slot] += each.weight());
        }
        if (neighbours.looksAtProperties()) {
            Map<List<Distribution.Cell>, BitSet> members = new LinkedHashMap<>();
            candidates.stream()
                    .forEach(slot -> members.computeIfAbsent(neighbours.cellsOf(slot), _ -> new BitSet())
                            .set(slot));
            members.forEach((cells, slots) -> buckets.put(cells, new Bucket(cells, new Tournament(slots, this::rank))));
        } else if (!candidates.isEmpty()) {
            var kind = new TournamentCache.Kind(
                    candidates, demand.leastCpuMhz(), demand.memoryMb(), demand.diskMb(), packing, affinities);
            buckets.put(
                    List.of(), new Bucket(List.of(), ledger.tournaments().of(kind, neighbours.occupied(), this::rank)));
        }
    }

    /** The best node that has the CPU, memory and disk, or {@link #NONE}. */
    int best() {
        double bestPreference = Distribution.FORBIDDEN;
        long bestRest = OUT;
        for (Bucket bucket : buckets.values()) {
            long top = bucket.nodes().top();
            double welcome = top == OUT ? Distribution.FORBIDDEN : bucket.welcome();
            if (welcome == Distribution.FORBIDDEN) continue;
            double preference = welcome + (int) (top >>> AFFINITY_SHIFT);
            long rest = top & mask(AFFINITY_SHIFT);
            if (preference > bestPreference || (preference == bestPreference && rest > bestRest)) {
                bestPreference = preference;
                bestRest = rest;
            }
        }
        return bestRest == OUT ? NONE : (int) (~bestRest & mask(SLOT_BITS));
    }

    /** The first thing that a node is ranked by: its affinities and spreads, by their weights. */
    double preference(int slot) {
        double sum = affinity.length == 0 ? 0 : affinity[slot];
        for (Distribution.Cell cell : neighbours.cellsOf(slot)) sum += cell.welcome();
        return sum;
    }

    /** Ranks a node anew, after a change to what it holds. */
    void update(int slot) {
        set(slot, rank(slot));
    }

    /** Leaves a node out until its next {@link #update}. */
    void exclude(int slot) {
        set(slot, OUT);
    }

    private void set(int slot, long rank) {
        Bucket bucket = buckets.get(neighbours.cellsOf(slot));
        if (bucket != null) bucket.nodes().set(slot, rank);
        ledger.tournaments().outdate(slot);
    }

    private long rank(int slot) {
        if (!ledger.hasRoom(slot, demand) || neighbours.hasRivalOn(slot)) return OUT;
        int weights = affinity.length == 0 ? 0 : affinity[slot];
        long rank = Math.clamp(weights + AFFINITY_OFFSET, 0, mask(AFFINITY_BITS));
        rank = rank << OWN_BITS | Math.max(0, mask(OWN_BITS) - neighbours.ownOn(slot));
        long fit = (long) ((ledger.score(slot, demand, packing) + Packing.RANGE) * PACKING_STEPS);
        rank = rank << PACKING_BITS | Math.clamp(fit, 0, mask(PACKING_BITS));
        return rank << SLOT_BITS | (~slot & mask(SLOT_BITS));
    }

    private static long mask(int bits) {
        return (1L << bits) - 1;
    }
}
