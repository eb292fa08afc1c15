package dev.caravan.model;

import java.math.BigDecimal;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sizes such as "512", "10GB" and "1.5 GiB". */
public final class ByteSizes {
    private static final Pattern FORM = Pattern.compile("([0-9]{1,18}(?:\\.[0-9]+)?) *(?:([kmgtp])(i?))?b?");

    private ByteSizes() {}

    /** @throws IllegalArgumentException if the text is no size */
    public static long parse(String text) {
        Matcher form = FORM.matcher(text.strip().toLowerCase(Locale.ROOT));
        if (!form.matches())
            throw new IllegalArgumentException("\"" + text + "\" is not a size, such as 500MB or 2GiB");
        int power = form.group(2) == null ? 0 : "kmgtp".indexOf(form.group(2)) + 1;
        BigDecimal unit =
                BigDecimal.valueOf("i".equals(form.group(3)) ? 1024 : 1000).pow(power);
        return new BigDecimal(form.group(1))
                .multiply(unit)
                .min(BigDecimal.valueOf(Long.MAX_VALUE))
                .longValue();
    }
}
