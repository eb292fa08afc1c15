package dev.caravan.hcl.function;

import dev.caravan.hcl.value.ValueException;
import dev.caravan.text.Durations;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The functions over RFC 3339 timestamps. */
final class TimeFunctions {
    private TimeFunctions() {}

    static @Nullable Builtin find(String name) {
        return switch (name) {
            case "formatdate" -> Builtin.ofTexts((format, time) -> format(format, timestamp(time)));
            case "timeadd" ->
                Builtin.ofTexts((time, duration) ->
                        pattern("uuuu-MM-dd'T'HH:mm:ssXXX", timestamp(time).plus(duration(duration))));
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

    private static Duration duration(String text) {
        try {
            return Durations.parse(text);
        } catch (IllegalArgumentException e) {
            throw new ValueException("\"" + text + "\" is not a duration such as 1h30m");
        }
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
