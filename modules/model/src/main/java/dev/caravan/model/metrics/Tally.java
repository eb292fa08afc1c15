package dev.caravan.model.metrics;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** The values of one series, in bounded memory. Safe for any thread. */
final class Tally {
    private static final int RECENT_KEPT = 256;

    private final Meters.Kind kind;
    private long count;
    private double sum;
    private long lastMillis;
    private long interval;
    private Aggregate present = Aggregate.NONE;
    private Aggregate previous = Aggregate.NONE;

    /** A ring, which grows only for a series that is busy. */
    private float[] recent = new float[1];

    Tally(Meters.Kind kind, long nowMillis) {
        this.kind = kind;
        lastMillis = nowMillis;
    }

    synchronized void add(double value, long inInterval, long nowMillis) {
        moveTo(inInterval);
        present = present.plus(value);
        if (kind == Meters.Kind.SAMPLE) {
            if (count == recent.length && count < RECENT_KEPT) recent = Arrays.copyOf(recent, recent.length * 2);
            recent[(int) (count % recent.length)] = (float) value;
        }
        count++;
        sum += value;
        lastMillis = nowMillis;
    }

    synchronized long lastMillis() {
        return lastMillis;
    }

    synchronized Reading read(Series series, long inInterval) {
        moveTo(inInterval);
        long fresh = kind == Meters.Kind.SAMPLE ? Math.min(recent.length, present.count() + previous.count()) : 0;
        List<Double> values = new ArrayList<>();
        for (long at = count - fresh; at < count; at++) values.add((double) recent[(int) (at % recent.length)]);
        Collections.sort(values);
        return new Reading(series, kind, count, sum, previous, values);
    }

    private void moveTo(long next) {
        // Two threads may come in the other order than they read the clock.
        if (next == interval || next == interval - 1) return;
        previous = next == interval + 1 ? present : Aggregate.NONE;
        present = Aggregate.NONE;
        interval = next;
    }
}
