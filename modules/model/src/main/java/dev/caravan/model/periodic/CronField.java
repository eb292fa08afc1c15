package dev.caravan.model.periodic;

import java.time.DayOfWeek;
import java.time.Month;
import java.util.BitSet;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A field of a cron expression: a list of values, ranges and steps. */
enum CronField {
    SECOND(0, 59),
    MINUTE(0, 59),
    HOUR(0, 23),
    DAY_OF_MONTH(1, 31),
    MONTH(1, 12),
    DAY_OF_WEEK(0, 7),
    YEAR(1970, 2099);

    private static final Pattern PART =
            Pattern.compile("(?:[*?]|(?<from>\\w+)(?:-(?<to>\\w+))?)(?:/(?<step>\\d{1,4}))?");

    private final int min;
    private final int max;

    CronField(int min, int max) {
        this.min = min;
        this.max = max;
    }

    BitSet values(String field) {
        BitSet values = new BitSet();
        for (String part : field.split(",", -1)) {
            Matcher matcher = PART.matcher(part);
            if (!matcher.matches()) {
                throw invalid(part);
            }
            String from = matcher.group("from");
            String to = matcher.group("to");
            String step = matcher.group("step");
            int first = from == null ? min : value(from);
            int last = to != null ? value(to) : from == null || step != null ? max : first;
            add(values, first, last, step == null ? 1 : Integer.parseInt(step), part);
        }
        return values;
    }

    /** A range that ends before it begins runs past the last value and on from the first, as in {@code 22-2}. */
    private void add(BitSet values, int first, int last, int step, String part) {
        if (step < 1 || step > max) {
            throw invalid(part);
        }
        int cycle = this == DAY_OF_WEEK ? 7 : max - min + 1;
        for (int value = first; value <= (last < first ? last + cycle : last); value += step) {
            values.set(min + (value - min) % cycle);
        }
    }

    int value(String text) {
        if (text.matches("\\d{1,4}") && Integer.parseInt(text) >= min && Integer.parseInt(text) <= max) {
            return Integer.parseInt(text);
        }
        Enum<?>[] names = this == MONTH ? Month.values() : this == DAY_OF_WEEK ? DayOfWeek.values() : new Enum<?>[0];
        for (Enum<?> name : names) {
            if (text.equalsIgnoreCase(name.name())
                    || text.equalsIgnoreCase(name.name().substring(0, 3))) {
                return name.ordinal() + 1;
            }
        }
        throw invalid(text);
    }

    private IllegalArgumentException invalid(String text) {
        String field = name().toLowerCase(Locale.ROOT).replace('_', ' ');
        return new IllegalArgumentException("\"%s\" is no %s from %d to %d".formatted(text, field, min, max));
    }
}
