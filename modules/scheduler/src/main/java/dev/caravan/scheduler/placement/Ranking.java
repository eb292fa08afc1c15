package dev.caravan.scheduler.placement;

import dev.caravan.model.job.Affinity;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Every candidate node of a group in order of preference, kept up to date as allocations are placed.
 *
 * <p>Affinities and spreads count first, then having few of the group's own, then packing. Nodes that no spread or
 * distinct property tells apart form a bucket, and each bucket is a tournament tree over one long for each node. Setting
 * up takes a pass over the candidates; each placement then takes a look at every bucket, and a logarithmic update.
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

    private final class Bucket {
        private final List<Distribution.Cell> cells;
        private final int[] slots;

        /** The leaves are the second half; every other entry is the greater of its two children. */
        private final long[] tree;

        Bucket(List<Distribution.Cell> cells, BitSet members) {
            this.cells = cells;
            slots = new int[members.cardinality()];
            tree = new long[2 * slots.length];
            for (int slot = members.nextSetBit(0), i = 0; slot >= 0; slot = members.nextSetBit(slot + 1), i++) {
                slots[i] = slot;
                tree[slots.length + i] = rank(slot);
            }
            for (int i = slots.length - 1; i > 0; i--) tree[i] = Math.max(tree[2 * i], tree[2 * i + 1]);
        }

        void set(int slot, long rank) {
            int position = Arrays.binarySearch(slots, slot);
            if (position < 0) return;
            int i = slots.length + position;
            tree[i] = rank;
            for (i /= 2; i > 0; i /= 2) tree[i] = Math.max(tree[2 * i], tree[2 * i + 1]);
        }

        long top() {
            return tree[1];
        }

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
        Map<List<Distribution.Cell>, BitSet> members = new LinkedHashMap<>();
        if (neighbours.looksAtProperties()) {
            candidates.stream()
                    .forEach(slot -> members.computeIfAbsent(neighbours.cellsOf(slot), _ -> new BitSet())
                            .set(slot));
        } else if (!candidates.isEmpty()) {
            members.put(List.of(), candidates);
        }
        members.forEach((cells, slots) -> buckets.put(cells, new Bucket(cells, slots)));
    }

    /** The best node that has the CPU, memory and disk, or {@link #NONE}. */
    int best() {
        double bestPreference = Distribution.FORBIDDEN;
        long bestRest = OUT;
        for (Bucket bucket : buckets.values()) {
            long top = bucket.top();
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
        if (bucket != null) bucket.set(slot, rank);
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
