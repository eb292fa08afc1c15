package dev.caravan.server.leader;

import java.time.Duration;
import java.time.Instant;

/**
 * How long this leader has been watching, which no pause of the server and no jump of its clock adds to or takes from.
 * It tells them from passing time by being wound twice a second. Any thread may read it.
 */
final class Stopwatch {
    private static final Duration INTERVAL = Duration.ofMillis(500);
    private static final Duration TOLERATED_LATENESS = Duration.ofSeconds(2);

    /** The time watched at the last winding, and what the clock said then. */
    private record Reading(Duration time, Instant clock) {
        boolean leadsSmoothlyTo(Instant now) {
            Duration since = Duration.between(clock, now);
            return !since.isNegative() && since.compareTo(INTERVAL.plus(TOLERATED_LATENESS)) <= 0;
        }

        Duration at(Instant now) {
            return time.plus(leadsSmoothlyTo(now) ? Duration.between(clock, now) : INTERVAL);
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
        if (now.isBefore(nextWinding()) && last.leadsSmoothlyTo(now)) return false;
        last = new Reading(at(now), now);
        return true;
    }

    Instant nextWinding() {
        return last.clock().plus(INTERVAL);
    }
}
