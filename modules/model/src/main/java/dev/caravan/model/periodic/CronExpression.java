package dev.caravan.model.periodic;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * A cron expression as Nomad reads it: minute, hour, day of month, month and day of week; with six fields the year
 * follows, and with seven the second also comes first. The cron libraries for Java read six fields otherwise.
 */
public final class CronExpression {
    private static final Map<String, String> SHORTHANDS = Map.of(
            "@yearly", "0 0 1 1 *",
            "@annually", "0 0 1 1 *",
            "@monthly", "0 0 1 * *",
            "@weekly", "0 0 * * 0",
            "@daily", "0 0 * * *",
            "@hourly", "0 * * * *");

    private final BitSet seconds;
    private final BitSet minutes;
    private final BitSet hours;
    private final Predicate<LocalDate> days;
    private final BitSet months;
    private final BitSet years;

    private CronExpression(List<String> fields) {
        seconds = CronField.SECOND.values(fields.get(0));
        minutes = CronField.MINUTE.values(fields.get(1));
        hours = CronField.HOUR.values(fields.get(2));
        days = CronDays.parse(fields.get(3), fields.get(5));
        months = CronField.MONTH.values(fields.get(4));
        years = CronField.YEAR.values(fields.get(6));
    }

    /**
     * Reads an expression, or a shorthand such as {@code @daily}.
     *
     * @throws IllegalArgumentException if it is malformed
     */
    public static CronExpression parse(String text) {
        String plain = text.strip().toLowerCase(Locale.ROOT);
        List<String> fields =
                new ArrayList<>(List.of(SHORTHANDS.getOrDefault(plain, plain).split("\\s+")));
        if (fields.size() == 5) {
            fields.add("*");
        }
        if (fields.size() == 6) {
            fields.addFirst("0");
        }
        try {
            if (fields.size() < 7) {
                throw new IllegalArgumentException("it needs 5 to 7 fields, or a shorthand such as @daily");
            }
            return new CronExpression(fields);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("invalid cron spec \"" + text + "\": " + e.getMessage(), e);
        }
    }

    /** The first matching time that is not before {@code from}. */
    Optional<LocalDateTime> firstFrom(LocalDateTime from) {
        LocalDateTime time = from;
        while (years.nextSetBit(Math.max(0, time.getYear())) >= 0) {
            LocalDate day = time.toLocalDate();
            if (!years.get(day.getYear()) || !months.get(day.getMonthValue())) {
                time = day.withDayOfMonth(1).plusMonths(1).atStartOfDay();
            } else if (!days.test(day)) {
                time = day.plusDays(1).atStartOfDay();
            } else if (!hours.get(time.getHour())) {
                time = time.truncatedTo(ChronoUnit.HOURS).plusHours(1);
            } else if (!minutes.get(time.getMinute())) {
                time = time.truncatedTo(ChronoUnit.MINUTES).plusMinutes(1);
            } else if (!seconds.get(time.getSecond())) {
                time = time.plusSeconds(1);
            } else {
                return Optional.of(time);
            }
        }
        return Optional.empty();
    }
}
