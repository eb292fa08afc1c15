package dev.caravan.scheduler.placement;

import java.util.Arrays;
import java.util.BitSet;
import java.util.function.IntToLongFunction;

/** A rank for each of some slots. The greatest is at hand, and changing one takes logarithmic time. */
final class Tournament {
    private final int[] slots;

    /** The leaves are the second half; every other entry is the greater of its two children. */
    private final long[] tree;

    /** @param members not empty */
    Tournament(BitSet members, IntToLongFunction rankOf) {
        slots = new int[members.cardinality()];
        tree = new long[2 * slots.length];
        for (int slot = members.nextSetBit(0), i = 0; slot >= 0; slot = members.nextSetBit(slot + 1), i++) {
            slots[i] = slot;
            tree[slots.length + i] = rankOf.applyAsLong(slot);
        }
        for (int i = slots.length - 1; i > 0; i--) tree[i] = Math.max(tree[2 * i], tree[2 * i + 1]);
    }

    int size() {
        return slots.length;
    }

    /** Does nothing for a slot that takes no part. */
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
}
