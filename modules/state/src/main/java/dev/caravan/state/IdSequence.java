package dev.caravan.state;

import dev.caravan.model.Id;

/**
 * The IDs that follow from a seed, by SplitMix64 on each half. Replaying the log depends on this never changing, which
 * the JDK does not promise of its generators.
 */
final class IdSequence {
    private static final long GOLDEN_GAMMA = 0x9e3779b97f4a7c15L;

    private long high;
    private long low;

    IdSequence(Id seed) {
        high = seed.high();
        low = seed.low();
    }

    Id next() {
        high += GOLDEN_GAMMA;
        low += GOLDEN_GAMMA;
        return new Id(mix(high), mix(low));
    }

    private static long mix(long value) {
        long mixed = (value ^ (value >>> 30)) * 0xbf58476d1ce4e5b9L;
        mixed = (mixed ^ (mixed >>> 27)) * 0x94d049bb133111ebL;
        return mixed ^ (mixed >>> 31);
    }
}
