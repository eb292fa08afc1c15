package dev.caravan.model.metrics;

import java.util.Map;

/**
 * What a figure is of.
 *
 * @param name with dots, and without the {@code nomad.} that all have in front when they are published
 */
public record Series(String name, Map<String, String> labels) {
    public static Series named(String name) {
        return new Series(name, Map.of());
    }
}
