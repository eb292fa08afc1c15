package dev.caravan.integrations.http;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/**
 * How to try again, as in {@code client.template}'s retry blocks: each pause is twice the one before.
 *
 * @param attempts how many failures in a row are borne; 0 for any number
 * @param maxBackoff the longest pause; zero for an hour
 */
public record Retry(int attempts, Duration backoff, Duration maxBackoff) {
    public static final Retry FOREVER = new Retry(0, Duration.ofMillis(250), Duration.ofSeconds(30));

    private static final int MAX_DOUBLINGS = 24;

    public boolean isSpentAfter(int failures) {
        return attempts > 0 && failures > attempts;
    }

    /** It is cut short by up to a quarter, at random, so that nodes which failed together do not come back together. */
    public Duration pauseAfter(int failures) {
        Duration doubled = backoff.multipliedBy(1L << Math.clamp(failures - 1L, 0, MAX_DOUBLINGS));
        Duration longest = maxBackoff.isZero() ? Duration.ofHours(1) : maxBackoff;
        long millis = Math.min(doubled.toMillis(), longest.toMillis());
        return Duration.ofMillis(millis - ThreadLocalRandom.current().nextLong(millis / 4 + 1));
    }
}
