package dev.caravan.protocol;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/** Holds each client to its share of a listener's connections. Safe for any thread. */
public final class ConnectionCounts {
    /** How long a connection over the limit may stay, to be told why it is not served. */
    public static final Duration REFUSAL_TIME = Duration.ofSeconds(5);

    private static final int REFUSALS_AT_ONCE = 100;

    public enum Verdict {
        SERVE,
        /** Say that there are too many, and hang up. */
        REFUSE,
        /** Hang up at once: even the refusals are too many. */
        DROP
    }

    private record Share(Object client, Verdict verdict) {}

    private final int limit;
    private final Map<Share, Integer> open = new HashMap<>();

    /** @param limit zero for none */
    public ConnectionCounts(int limit) {
        this.limit = limit == 0 ? Integer.MAX_VALUE : limit;
    }

    /** Counts a new connection, which must be {@link #release}d when it closes. */
    public synchronized Verdict admit(Object client) {
        Verdict verdict = Verdict.DROP;
        if (open.getOrDefault(new Share(client, Verdict.SERVE), 0) < limit) verdict = Verdict.SERVE;
        else if (open.getOrDefault(new Share(client, Verdict.REFUSE), 0) < REFUSALS_AT_ONCE) verdict = Verdict.REFUSE;
        open.merge(new Share(client, verdict), 1, Integer::sum);
        return verdict;
    }

    public synchronized void release(Object client, Verdict verdict) {
        open.computeIfPresent(new Share(client, verdict), (_, count) -> count == 1 ? null : count - 1);
    }
}
