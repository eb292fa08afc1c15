package dev.caravan.text;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/** Writes a number that is not negative under the verbs {@code %e} and {@code %g}. */
public final class Decimals {
    private Decimals() {}

    public static String scientific(BigDecimal number, int places) {
        BigDecimal rounded = number.round(new MathContext(places + 1, RoundingMode.HALF_EVEN));
        int exponent = exponent(rounded);
        return rounded.movePointLeft(exponent)
                        .setScale(places, RoundingMode.HALF_EVEN)
                        .toPlainString()
                + (exponent < 0 ? "e-" : "e+")
                + (Math.abs(exponent) < 10 ? "0" : "")
                + Math.abs(exponent);
    }

    /** @param precision -1 for all of its digits */
    public static String general(BigDecimal number, int precision) {
        int digits = precision < 0 ? 6 : Math.max(1, precision);
        BigDecimal rounded = precision < 0 ? number : number.round(new MathContext(digits, RoundingMode.HALF_EVEN));
        rounded = rounded.stripTrailingZeros();
        int exponent = exponent(rounded);
        return exponent < -4 || exponent >= digits
                ? scientific(rounded, rounded.precision() - 1)
                : rounded.toPlainString();
    }

    private static int exponent(BigDecimal number) {
        return number.signum() == 0 ? 0 : number.precision() - number.scale() - 1;
    }
}
