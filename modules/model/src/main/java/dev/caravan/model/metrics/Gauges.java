package dev.caravan.model.metrics;

import java.util.Map;

/** Takes the figures that are read off when someone asks, and so cost nothing in between. */
@FunctionalInterface
public interface Gauges {
    void set(Series series, double value);

    default void set(String name, Map<String, String> labels, double value) {
        set(new Series(name, labels), value);
    }

    default void set(String name, double value) {
        set(Series.named(name), value);
    }
}
