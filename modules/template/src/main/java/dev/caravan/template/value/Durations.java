package dev.caravan.template.value;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Go's {@code time.Duration}: written as in 1h30m, and a count of nanoseconds otherwise. */
public final class Durations {
    private Durations() {}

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
        if (nanos == 0) return "0s";
        if (nanos < 0) return "-" + format(-Math.max(nanos, -Long.MAX_VALUE));
        if (nanos < 1000) return nanos + "ns";
        if (nanos < 1_000_000) return decimal(nanos, 3) + "µs";
        if (nanos < 1_000_000_000) return decimal(nanos, 6) + "ms";
        Duration duration = Duration.ofNanos(nanos);
        return (duration.toHours() > 0 ? duration.toHours() + "h" : "")
                + (duration.toMinutes() > 0 ? duration.toMinutesPart() + "m" : "")
                + decimal(nanos % 60_000_000_000L, 9) + "s";
    }

    public static long parse(String text) {
        String unsigned = text.replaceFirst("^[+-]", "");
        if (unsigned.equals("0")) return 0;
        Matcher part = Pattern.compile("(\\d{1,19}(?:\\.\\d{0,19})?|\\.\\d{1,19})(ns|[uµμ]s|ms|s|m|h)")
                .matcher(unsigned);
        long total = 0;
        int done = 0;
        do {
            if (!part.region(done, unsigned.length()).lookingAt()) {
                throw new TemplateException("\"" + text + "\" is not a duration such as 1h30m");
            }
            total += new BigDecimal(part.group(1))
                    .multiply(BigDecimal.valueOf(unit(part.group(2)).toNanos(1)))
                    .longValue();
            done = part.end();
        } while (done < unsigned.length());
        return text.startsWith("-") ? -total : total;
    }

    private static TimeUnit unit(String symbol) {
        return switch (symbol) {
            case "h" -> TimeUnit.HOURS;
            case "m" -> TimeUnit.MINUTES;
            case "s" -> TimeUnit.SECONDS;
            case "ms" -> TimeUnit.MILLISECONDS;
            case "ns" -> TimeUnit.NANOSECONDS;
            default -> TimeUnit.MICROSECONDS;
        };
    }

    private static String decimal(long number, int places) {
        return BigDecimal.valueOf(number, places).stripTrailingZeros().toPlainString();
    }
}
