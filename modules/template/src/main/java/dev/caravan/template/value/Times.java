package dev.caravan.template.value;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Go's {@code time.Time}, and its layouts, which spell out one reference moment: Mon Jan 2 15:04:05 MST 2006. */
public final class Times {
    public static final String RFC_3339 = "2006-01-02T15:04:05Z07:00";

    private static final Pattern ELEMENT = Pattern.compile(
            "January|Monday|(?:Jan|Mon)(?![a-z])|MST|2006|002|0[1-6]|15|_2(?!006)|[1-5]|PM|pm|[Z-]07(?::00:00|0000|:?00)?|[.,](?:0{1,9}|9{1,9})(?!\\d)");

    private Times() {}

    public static TemplateObject wrap(ZonedDateTime time) {
        Instant instant = time.toInstant();
        return Struct.builder("time.Time")
                .printsAs(format("2006-01-02 15:04:05.999999999 -0700 MST", time))
                .standsFor(format("2006-01-02T15:04:05.999999999Z07:00", time))
                .method("Format", TemplateFunction.ofText(layout -> format(layout, time)))
                .method("Add", TemplateFunction.of(1, a -> wrap(time.plusNanos(a.integer(0)))))
                .method("Sub", TemplateFunction.of(1, a -> Duration.between(unwrap(a, 0), time)))
                .method("Before", TemplateFunction.of(1, a -> time.isBefore(unwrap(a, 0))))
                .method("After", TemplateFunction.of(1, a -> time.isAfter(unwrap(a, 0))))
                .getter("UTC", () -> instant)
                .getter("Local", () -> wrap(instant.atZone(ZoneId.systemDefault())))
                .getter("Unix", instant::getEpochSecond)
                .getter("UnixMilli", instant::toEpochMilli)
                .getter(
                        "UnixNano",
                        () -> instant.getEpochSecond() * 1_000_000_000 + time.get(ChronoField.NANO_OF_SECOND))
                .getter("IsZero", () -> time.getYear() <= 1)
                .getter("Year", time::getYear)
                .getter(
                        "Month",
                        () -> Struct.builder("time.Month")
                                .printsAs(format("January", time))
                                .standsFor(time.getMonthValue())
                                .build())
                .getter("Day", time::getDayOfMonth)
                .getter("Hour", time::getHour)
                .getter("Minute", time::getMinute)
                .getter("Second", time::getSecond)
                .build();
    }

    public static ZonedDateTime unwrap(Arguments arguments, int index) {
        try {
            return ZonedDateTime.parse(arguments.string(index));
        } catch (DateTimeException | TemplateException e) {
            throw arguments.mismatch(index, "a time");
        }
    }

    public static String format(String layout, ZonedDateTime time) {
        return formatter(layout)
                .toFormatter(Locale.US)
                .format(time.getOffset().equals(ZoneOffset.UTC) ? time.withZoneSameInstant(ZoneId.of("UTC")) : time);
    }

    /** What the layout leaves out is that of midnight on January 1, in this machine's zone. */
    public static ZonedDateTime parse(String layout, String text) {
        DateTimeFormatterBuilder builder = formatter(layout);
        if (!layout.contains("002"))
            builder.parseDefaulting(ChronoField.MONTH_OF_YEAR, 1).parseDefaulting(ChronoField.DAY_OF_MONTH, 1);
        if (!layout.contains("3")) builder.parseDefaulting(ChronoField.HOUR_OF_DAY, 0);
        try {
            TemporalAccessor parsed = builder.parseDefaulting(ChronoField.YEAR, 0)
                    .toFormatter(Locale.US)
                    .withZone(ZoneId.systemDefault())
                    .parse(text);
            ZonedDateTime local = ZonedDateTime.from(parsed);
            ZoneOffset given = parsed.query(TemporalQueries.offset());
            return given == null || given.equals(local.getOffset()) ? local : local.withZoneSameInstant(given);
        } catch (DateTimeException e) {
            throw new TemplateException("\"" + text + "\" is not a time in the layout \"" + layout + "\"");
        }
    }

    private static DateTimeFormatterBuilder formatter(String layout) {
        var builder = new DateTimeFormatterBuilder();
        int done = 0;
        for (Matcher element = ELEMENT.matcher(layout); element.find(); done = element.end()) {
            builder.appendLiteral(layout.substring(done, element.start()));
            append(element.group(), builder);
        }
        return builder.appendLiteral(layout.substring(done));
    }

    private static void append(String element, DateTimeFormatterBuilder builder) {
        int digits = element.length() - 1;
        switch (element.charAt(0)) {
            case 'Z', '-' -> {
                String zero = element.startsWith("Z") ? "Z" : element.replace("-07", "+00");
                builder.appendOffset(
                        "+HH" + element.substring(3).replaceFirst("00", "MM").replace("00", "SS"), zero);
            }
            case '.', ',' -> {
                if (element.endsWith("9")) builder.appendFraction(ChronoField.NANO_OF_SECOND, 0, digits, true);
                else
                    builder.appendLiteral(element.charAt(0))
                            .appendFraction(ChronoField.NANO_OF_SECOND, digits, digits, false);
            }
            case 'p' -> builder.appendText(ChronoField.AMPM_OF_DAY, Map.of(0L, "am", 1L, "pm"));
            // The empty section keeps the JDK from joining a padded number to the next, which it cannot do.
            case '_' -> builder.appendPattern("ppd[]");
            default -> builder.appendPattern(pattern(element));
        }
    }

    private static String pattern(String element) {
        return switch (element) {
            case "January" -> "MMMM";
            case "Jan" -> "MMM";
            case "Monday" -> "EEEE";
            case "Mon" -> "EEE";
            case "MST" -> "z";
            case "2006" -> "uuuu";
            case "002" -> "DDD";
            case "15" -> "HH";
            case "PM" -> "a";
            default ->
                String.valueOf("Mdhmsu".charAt(element.charAt(element.length() - 1) - '1'))
                        .repeat(element.length());
        };
    }
}
