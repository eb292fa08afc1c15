package dev.caravan.node.stats;

import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Gives two readings of some counters, so that rates follow with no sampling in the background. */
public final class Sampler<T> {
    private static final Duration SHORTEST_SPAN = Duration.ofMillis(250);
    private static final Duration LONGEST_SPAN = Duration.ofSeconds(15);

    /** Two readings, and the time between them. */
    public record Span<T>(T before, T after, Duration length) {}

    private final Supplier<T> counters;
    private @Nullable Span<T> latest;
    private long latestNanos;

    public Sampler(Supplier<T> counters) {
        this.counters = counters;
    }

    /** The span since the last call. If that was long ago, this takes a quarter of a second. */
    public synchronized Span<T> sample() throws InterruptedException {
        Duration age = Duration.ofNanos(System.nanoTime() - latestNanos);
        if (latest != null && age.compareTo(SHORTEST_SPAN) < 0) return latest;
        T before;
        if (latest != null && age.compareTo(LONGEST_SPAN) < 0) {
            before = latest.after();
        } else {
            before = counters.get();
            latestNanos = System.nanoTime();
            Thread.sleep(SHORTEST_SPAN);
        }
        T after = counters.get();
        long now = System.nanoTime();
        latest = new Span<>(before, after, Duration.ofNanos(now - latestNanos));
        latestNanos = now;
        return latest;
    }
}
