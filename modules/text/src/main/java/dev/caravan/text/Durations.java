package dev.caravan.text;

import java.math.BigDecimal;
import java.time.Duration;

/** Durations as job files, flags and the API spell them: {@code 1h30m}, {@code 1.5s}, {@code 250ms}. */
public final class Durations {
    private static final long MICROSECOND = 1_000;
    private static final long MILLISECOND = 1_000_000;
    private static final long SECOND = 1_000_000_000;

    private Durations() {}

    /**
     * Reads numbers with the units ns, us, ms, s, m and h. Only zero needs no unit.
     *
     * @throws IllegalArgumentException if the text is no duration, or one of more than 292 years
     */
    public static Duration parse(String text) {
        boolean negative = text.startsWith("-");
        String rest = negative || text.startsWith("+") ? text.substring(1) : text;
        if (rest.equals("0")) {
            return Duration.ZERO;
        }
        try {
            long nanos = 0;
            int start = 0;
            do {
                int unit = skip(rest, start, true);
                int end = skip(rest, unit, false);
                BigDecimal scale = BigDecimal.valueOf(nanosIn(rest.substring(unit, end)));
                BigDecimal amount = new BigDecimal(rest.substring(start, unit));
                nanos = Math.addExact(
                        nanos, amount.multiply(scale).toBigInteger().longValueExact());
                start = end;
            } while (start < rest.length());
            return Duration.ofNanos(negative ? -nanos : nanos);
        } catch (NumberFormatException | ArithmeticException e) {
            throw new IllegalArgumentException(
                    "invalid duration \"" + text + "\": write a number and a unit, such as 500ms, 30s or 1h30m", e);
        }
    }

    private static int skip(String text, int from, boolean digits) {
        int i = from;
        while (i < text.length() && digits == ("0123456789.".indexOf(text.charAt(i)) >= 0)) {
            i++;
        }
        return i;
    }

    private static long nanosIn(String unit) {
        return switch (unit) {
            case "ns" -> 1;
            case "us", "µs", "μs" -> MICROSECOND;
            case "ms" -> MILLISECOND;
            case "s" -> SECOND;
            case "m" -> 60 * SECOND;
            case "h" -> 3600 * SECOND;
            default -> throw new NumberFormatException("unknown unit");
        };
    }

    /** Writes a duration as Go does: {@code 1h0m0s}, {@code 1.5s}, {@code 0s}. */
    public static String format(Duration duration) {
        if (duration.isNegative()) {
            return "-" + format(duration.negated());
        }
        long nanos = duration.toNanosPart();
        if (duration.toSeconds() == 0 && nanos > 0) {
            if (nanos < MICROSECOND) {
                return nanos + "ns";
            }
            return nanos < MILLISECOND ? decimal(nanos, 3) + "µs" : decimal(nanos, 6) + "ms";
        }
        String hours = duration.toHours() > 0 ? duration.toHours() + "h" : "";
        String minutes = duration.toMinutes() > 0 ? duration.toMinutesPart() + "m" : "";
        return hours + minutes + decimal(duration.toSecondsPart() * SECOND + nanos, 9) + "s";
    }

    private static String decimal(long units, int scale) {
        return BigDecimal.valueOf(units, scale).stripTrailingZeros().toPlainString();
    }
}
