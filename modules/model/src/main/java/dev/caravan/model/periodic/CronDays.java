package dev.caravan.model.periodic;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The two fields of a cron expression that choose days, with their special forms. */
final class CronDays {
    private static final Pattern NTH_WEEKDAY = Pattern.compile("(\\w+)#([1-5])");

    private CronDays() {}

    /** Where both fields are restricted, a day that matches either is chosen. */
    static Predicate<LocalDate> parse(String dayOfMonth, String dayOfWeek) {
        List<Predicate<LocalDate>> choices = new ArrayList<>();
        if (isRestricted(dayOfMonth)) {
            Arrays.stream(dayOfMonth.split(",", -1)).map(CronDays::inMonth).forEach(choices::add);
        }
        if (isRestricted(dayOfWeek)) {
            Arrays.stream(dayOfWeek.split(",", -1)).map(CronDays::inWeek).forEach(choices::add);
        }
        return day -> choices.isEmpty() || choices.stream().anyMatch(choice -> choice.test(day));
    }

    private static boolean isRestricted(String field) {
        return !field.equals("*") && !field.equals("?");
    }

    /** Also {@code L}, the last day, and {@code 15W} or {@code LW}, the working day nearest to one. */
    private static Predicate<LocalDate> inMonth(String part) {
        if (part.equals("l")) {
            return day -> day.getDayOfMonth() == day.lengthOfMonth();
        } else if (part.equals("lw")) {
            return day -> isWorkingDayNearest(day, day.lengthOfMonth());
        } else if (part.endsWith("w")) {
            int target = CronField.DAY_OF_MONTH.value(part.substring(0, part.length() - 1));
            return day -> target <= day.lengthOfMonth() && isWorkingDayNearest(day, target);
        }
        BitSet values = CronField.DAY_OF_MONTH.values(part);
        return day -> values.get(day.getDayOfMonth());
    }

    /** The working day is always in the same month. */
    private static boolean isWorkingDayNearest(LocalDate day, int target) {
        int shift = switch (day.withDayOfMonth(target).getDayOfWeek()) {
            case SATURDAY -> target == 1 ? 2 : -1;
            case SUNDAY -> target == day.lengthOfMonth() ? -2 : 1;
            default -> 0;
        };
        return day.getDayOfMonth() == target + shift;
    }

    /** Also {@code 5L}, the month's last Friday, and {@code FRI#3}, its third. */
    private static Predicate<LocalDate> inWeek(String part) {
        Matcher nth = NTH_WEEKDAY.matcher(part);
        if (nth.matches()) {
            int week = Integer.parseInt(nth.group(2));
            return weekdays(nth.group(1)).and(day -> (day.getDayOfMonth() + 6) / 7 == week);
        } else if (part.endsWith("l")) {
            return weekdays(part.substring(0, part.length() - 1))
                    .and(day -> day.getDayOfMonth() + 7 > day.lengthOfMonth());
        }
        return weekdays(part);
    }

    private static Predicate<LocalDate> weekdays(String part) {
        BitSet values = CronField.DAY_OF_WEEK.values(part);
        return day -> values.get(day.getDayOfWeek().getValue() % 7);
    }
}
