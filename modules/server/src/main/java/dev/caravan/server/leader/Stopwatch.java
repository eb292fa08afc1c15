package dev.caravan.server.leader;

import com.google.common.collect.Comparators;
import java.time.Duration;
import java.time.Instant;

/**
 * How long this leader has been watching, which a pause of the server or a jump of its clock moves by seconds at most.
 * It tells them from passing time by being wound twice a second. Any thread may read it.
 */
final class Stopwatch {
    private static final Duration INTERVAL = Duration.ofMillis(500);

    /** A busy leader winds late. No more than this counts of any gap. */
    private static final Duration LONGEST_STEP = Duration.ofMillis(2500);

    /** The time watched at the last winding, and what the clock said then. */
    private record Reading(Duration time, Instant clock) {
        Duration at(Instant now) {
            if (now.isBefore(clock)) return time.plus(INTERVAL);
            return time.plus(Comparators.min(Duration.between(clock, now), LONGEST_STEP));
        }
    }

    private volatile Reading last;

    Stopwatch(Instant now) {
        last = new Reading(INTERVAL.negated(), now.minus(INTERVAL));
    }

    Duration at(Instant now) {
        return last.at(now);
    }

    /** Returns false if that was not due yet. */
    boolean wind(Instant now) {
        if (now.isBefore(nextWinding()) && !now.isBefore(last.clock())) return false;
        last = new Reading(at(now), now);
        return true;
    }

    Instant nextWinding() {
        return last.clock().plus(INTERVAL);
    }
}
