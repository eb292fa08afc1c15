package dev.caravan.hcl.function;

import dev.caravan.hcl.value.ValueException;
import java.math.BigDecimal;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The functions over RFC 3339 timestamps. */
final class TimeFunctions {
    private TimeFunctions() {}

    static @Nullable Builtin find(String name) {
        return switch (name) {
            case "formatdate" -> Builtin.ofTexts((format, time) -> format(format, timestamp(time)));
            case "timeadd" ->
                Builtin.ofTexts((time, duration) ->
                        pattern("uuuu-MM-dd'T'HH:mm:ssXXX", timestamp(time).plusNanos(nanos(duration))));
            default -> null;
        };
    }

    private static OffsetDateTime timestamp(String text) {
        try {
            return OffsetDateTime.parse(text);
        } catch (DateTimeParseException e) {
            throw new ValueException("\"" + text + "\" is not a timestamp such as 2030-01-02T15:04:05Z");
        }
    }

    private static long nanos(String duration) {
        var invalid = new ValueException("\"" + duration + "\" is not a duration such as 1h30m");
        String unsigned = duration.replaceFirst("^[+-]", "");
        if (unsigned.equals("0")) return 0;
        Matcher part = Pattern.compile("(\\d{1,20}(?:\\.\\d{0,20})?|\\.\\d{1,20})(ns|[uµμ]s|ms|s|m|h)")
                .matcher(unsigned);
        BigDecimal total = BigDecimal.ZERO;
        int done = 0;
        do {
            if (!part.region(done, unsigned.length()).lookingAt()) throw invalid;
            total = total.add(new BigDecimal(part.group(1))
                    .multiply(BigDecimal.valueOf(unit(part.group(2)).toNanos(1))));
            done = part.end();
        } while (done < unsigned.length());
        if (total.toBigInteger().bitLength() >= Long.SIZE) throw invalid;
        return duration.startsWith("-") ? -total.longValue() : total.longValue();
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

    private static String format(String format, OffsetDateTime time) {
        StringBuilder out = new StringBuilder();
        boolean quoted = false;
        int at = 0;
        while (at < format.length()) {
            char c = format.charAt(at);
            int end = at + 1;
            if (format.startsWith("''", at)) {
                out.append('\'');
                end++;
            } else if (c == '\'') {
                quoted = !quoted;
            } else if (quoted || c >= 0x80 || !Character.isLetter(c)) {
                out.append(c);
            } else {
                while (end < format.length() && format.charAt(end) == c) end++;
                out.append(field(format.substring(at, end), time));
            }
            at = end;
        }
        if (quoted) throw new ValueException("the format has a quote that is not closed");
        return out.toString();
    }

    private static String field(String verb, OffsetDateTime time) {
        return switch (verb) {
            case "YYYY", "YY" -> pattern(verb.replace('Y', 'u'), time);
            case "MMMM", "MMM", "MM", "M", "EEEE", "EEE", "mm", "m", "ss", "s" -> pattern(verb, time);
            case "DD", "D", "HH", "H" -> pattern(verb.toLowerCase(Locale.ROOT), time);
            case "hh", "h" -> pattern(verb.toUpperCase(Locale.ROOT), time);
            case "AA" -> time.getHour() < 12 ? "AM" : "PM";
            case "aa" -> time.getHour() < 12 ? "am" : "pm";
            case "ZZZZZ" -> pattern("xxx", time);
            case "ZZZZ" -> pattern("xx", time);
            case "ZZZ" -> time.getOffset().equals(ZoneOffset.UTC) ? "UTC" : pattern("xx", time);
            case "Z" -> pattern("XXX", time);
            default -> throw new ValueException("\"" + verb + "\" is not a date verb; put plain text in single quotes");
        };
    }

    private static String pattern(String pattern, OffsetDateTime time) {
        return DateTimeFormatter.ofPattern(pattern, Locale.US).format(time);
    }
}
