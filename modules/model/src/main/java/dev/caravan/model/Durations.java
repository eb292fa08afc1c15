package dev.caravan.model;

import java.time.Duration;

/** Durations as job files, flags and the API spell them, which is {@linkplain dev.caravan.text.Durations Go's way}. */
public final class Durations {
    private Durations() {}

    /** @throws IllegalArgumentException if the text is no duration */
    public static Duration parse(String text) {
        return dev.caravan.text.Durations.parse(text);
    }

    public static String format(Duration duration) {
        return dev.caravan.text.Durations.format(duration);
    }
}
