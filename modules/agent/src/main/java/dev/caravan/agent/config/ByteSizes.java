package dev.caravan.agent.config;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sizes as a configuration writes them, such as {@code 100GB} or {@code 512 MiB}. */
final class ByteSizes {
    private static final Pattern SIZE = Pattern.compile("([0-9]{1,18}(?:\\.[0-9]+)?) ?(?:([KMGT])(I?))?B?");

    private ByteSizes() {}

    static long parse(String text) {
        Matcher size = SIZE.matcher(text.toUpperCase(Locale.ROOT));
        if (!size.matches()) throw new IllegalArgumentException("\"" + text + "\" is not a size such as 1MB");
        int power = size.group(2) == null ? 0 : "KMGT".indexOf(size.group(2)) + 1;
        return (long) (Double.parseDouble(size.group(1)) * Math.pow("I".equals(size.group(3)) ? 1024 : 1000, power));
    }
}
