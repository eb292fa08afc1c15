package dev.caravan.template.value;

import dev.caravan.text.Durations;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Go's {@code time.Duration}: written as in 1h30m, and a count of nanoseconds otherwise. */
public final class Spans {
    private Spans() {}

    static TemplateObject wrap(Duration duration) {
        long nanos = TimeUnit.NANOSECONDS.convert(duration);
        return Struct.builder("time.Duration")
                .printsAs(format(nanos))
                .standsFor(nanos)
                .getter("Nanoseconds", () -> nanos)
                .getter("Microseconds", () -> nanos / 1000)
                .getter("Milliseconds", () -> nanos / 1_000_000)
                .getter("Seconds", () -> nanos / 1e9)
                .getter("Minutes", () -> nanos / 60e9)
                .getter("Hours", () -> nanos / 3600e9)
                .build();
    }

    public static String format(long nanos) {
        return Durations.format(Duration.ofNanos(nanos));
    }

    public static long parse(String text) {
        try {
            return Durations.parse(text).toNanos();
        } catch (IllegalArgumentException e) {
            throw new TemplateException("\"" + text + "\" is not a duration such as 1h30m");
        }
    }
}
