package dev.caravan.model.node;

import java.util.BitSet;

/** Lists such as "22,80-90", in which ports and cores are configured. */
public final class NumberRanges {
    private static final int HIGHEST = 65_535;

    private NumberRanges() {}

    /** @throws IllegalArgumentException naming the part that is neither a number nor a range */
    public static BitSet parse(String list) {
        BitSet numbers = new BitSet();
        for (String part : list.split(",", -1)) {
            if (part.isBlank()) continue;
            String[] ends = part.split("-", 2);
            int low = number(ends[0], part);
            int high = number(ends[ends.length - 1], part);
            if (low > high) throw new IllegalArgumentException("the range \"%s\" runs backwards".formatted(part));
            numbers.set(low, high + 1);
        }
        return numbers;
    }

    private static int number(String text, String part) {
        String digits = text.strip();
        if (!digits.matches("[0-9]{1,5}") || Integer.parseInt(digits) > HIGHEST) {
            throw new IllegalArgumentException(
                    "\"%s\" is neither a number up to %d nor a range such as 80-90".formatted(part.strip(), HIGHEST));
        }
        return Integer.parseInt(digits);
    }
}
