package dev.caravan.scheduler.placement;

import dev.caravan.model.job.Affinity;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.function.IntToLongFunction;

/**
 * The tournaments of the latest few kinds of group. The next group of a kind ranks only the nodes that have changed since,
 * so a small job costs no pass over a large cluster.
 */
final class TournamentCache {
    private static final int KINDS_KEPT = 16;

    /** With more than one in so many slots to rank anew, starting over is quicker. */
    private static final int WORTH_MENDING = 8;

    /** All that decides a rank, apart from the node itself and the job's own allocations on it. */
    record Kind(
            BitSet candidates, long cpuMhz, long memoryMb, long diskMb, Packing packing, List<Affinity> affinities) {}

    private record Kept(Tournament tournament, BitSet stale) {}

    private final SequencedMap<Kind, Kept> byLastUse = new LinkedHashMap<>(2 * KINDS_KEPT, 0.75f, true);
    private final BitSet changed = new BitSet();

    /** The node in this slot has changed, or its rank was one that held for a single plan. */
    void outdate(int slot) {
        changed.set(slot);
    }

    /** @param own the slots that the job at hand ranks differently from others of the kind, since it is on them */
    Tournament of(Kind kind, BitSet own, IntToLongFunction rankOf) {
        changed.or(own);
        for (Kept each : byLastUse.values()) each.stale().or(changed);
        changed.and(own); // leaves just these, whose ranks hold for this job alone

        Kept kept = byLastUse.get(kind);
        if (kept == null
                || kept.stale().cardinality() * WORTH_MENDING
                        > kept.tournament().size()) {
            kept = new Kept(new Tournament(kind.candidates(), rankOf), new BitSet());
            byLastUse.put(kind, kept);
            if (byLastUse.size() > KINDS_KEPT) byLastUse.pollFirstEntry();
        }
        BitSet stale = kept.stale();
        for (int slot = stale.nextSetBit(0); slot >= 0; slot = stale.nextSetBit(slot + 1))
            kept.tournament().set(slot, rankOf.applyAsLong(slot));
        stale.clear();
        return kept.tournament();
    }
}
