package dev.caravan.model.metrics;

import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Counts and times what happens in one part of an agent. It owns no thread, and is safe for any. */
public final class Meters {
    public enum Kind {
        COUNTER,
        SAMPLE
    }

    /** Hears of each value on the thread that records it, so it must not block. */
    public interface Listener {
        void observed(Kind kind, Series series, double value);
    }

    /**
     * @param interval the span that values are summed up over
     * @param retention how long a series with labels is kept after its last value, since its job or task may be gone
     */
    public record Settings(Duration interval, Duration retention) {
        public static final Settings DEFAULT = new Settings(Duration.ofSeconds(10), Duration.ofMinutes(1));
    }

    private final InstantSource clock;
    private final Map<Series, Tally> tallies = new ConcurrentHashMap<>();
    private volatile Settings settings = Settings.DEFAULT;
    private volatile Listener listener = (_, _, _) -> {};
    private volatile long sweptMillis;

    public Meters(InstantSource clock) {
        this.clock = clock;
    }

    public void configure(Settings newSettings, Listener newListener) {
        settings = newSettings;
        listener = newListener;
    }

    public void count(Series series) {
        add(Kind.COUNTER, series, 1);
    }

    public void sample(Series series, double value) {
        add(Kind.SAMPLE, series, value);
    }

    /** Times are published in milliseconds. */
    public void time(Series series, Duration taken) {
        sample(series, Math.max(0, taken.toSeconds() * 1e3 + taken.toNanosPart() / 1e6));
    }

    public List<Reading> read() {
        long now = clock.millis();
        sweep(now);
        long interval = intervalAt(now);
        return tallies.entrySet().stream()
                .map(entry -> entry.getValue().read(entry.getKey(), interval))
                .toList();
    }

    private void add(Kind kind, Series series, double value) {
        long now = clock.millis();
        if (now - sweptMillis > settings.retention().toMillis()) sweep(now);
        tallies.computeIfAbsent(series, _ -> new Tally(kind, now)).add(value, intervalAt(now), now);
        listener.observed(kind, series, value);
    }

    private long intervalAt(long millis) {
        return millis / settings.interval().toMillis();
    }

    private void sweep(long now) {
        sweptMillis = now;
        long oldest = now - settings.retention().toMillis();
        tallies.entrySet()
                .removeIf(entry ->
                        !entry.getKey().labels().isEmpty() && entry.getValue().lastMillis() < oldest);
    }
}
