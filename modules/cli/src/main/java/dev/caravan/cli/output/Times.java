package dev.caravan.cli.output;

import dev.caravan.model.Durations;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Points in time, in the user's zone or relative to now. */
public final class Times {
    private record Unit(String suffix, long seconds) {}

    private static final long DAY = 86_400;
    private static final List<Unit> UNITS = List.of(
            new Unit("y", 365 * DAY),
            new Unit("mo", 30 * DAY),
            new Unit("d", DAY),
            new Unit("h", 3600),
            new Unit("m", 60),
            new Unit("s", 1));

    private Times() {}

    /** RFC 3339 to the second, or "N/A". */
    public static String format(@Nullable Instant time) {
        return time == null ? "N/A" : format(time, ZoneId.systemDefault());
    }

    public static String format(Instant time, ZoneId zone) {
        return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(
                time.truncatedTo(ChronoUnit.SECONDS).atZone(zone));
    }

    public static String now() {
        return format(Instant.now());
    }

    /** The two largest units, as in "3h12m ago" or "5s from now". */
    public static String relative(Instant time) {
        return relative(time, Instant.now());
    }

    static String relative(Instant time, Instant now) {
        long signed = Math.round(Duration.between(time, now).toMillis() / 1000.0);
        long left = Math.abs(signed);
        List<String> parts = new ArrayList<>();
        for (Unit unit : UNITS) {
            if (left >= unit.seconds() && parts.size() < 2) parts.add(left / unit.seconds() + unit.suffix());
            left %= unit.seconds();
        }
        return (parts.isEmpty() ? "0s" : String.join("", parts)) + (signed < 0 ? " from now" : " ago");
    }

    /** "2026-03-01T00:00:00Z (17h9m38s from now)". */
    public static String upcoming(Instant time, ZoneId zone) {
        Duration left = Duration.between(Instant.now(), time).truncatedTo(ChronoUnit.SECONDS);
        return format(time, zone) + " (" + Durations.format(left) + " from now)";
    }
}
