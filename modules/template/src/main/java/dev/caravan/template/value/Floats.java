package dev.caravan.template.value;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.Optional;

/** Writes and reads numbers as Go does. A precision of -1 asks for the fewest digits that identify the number. */
public final class Floats {
    private Floats() {}

    /** Formats with one of the verbs e, f and g. */
    public static String format(double number, char verb, int precision) {
        if (Double.isNaN(number)) return "NaN";
        if (Double.isInfinite(number)) return number > 0 ? "+Inf" : "-Inf";
        String sign = Math.copySign(1, number) < 0 ? "-" : "";
        BigDecimal digits = precision < 0
                ? BigDecimal.valueOf(Math.abs(number)).stripTrailingZeros()
                : new BigDecimal(Math.abs(number));
        return sign
                + switch (verb) {
                    case 'f' ->
                        (precision < 0 ? digits : digits.setScale(precision, RoundingMode.HALF_EVEN)).toPlainString();
                    case 'e' -> scientific(digits, precision < 0 ? digits.precision() - 1 : precision);
                    default -> general(digits, precision);
                };
    }

    /** Reads an integer with an optional sign, a base prefix such as 0x, and underscores. */
    public static Optional<Long> parseInteger(String text) {
        String digits = text.replace("_", "").toLowerCase(Locale.ROOT);
        if (!digits.matches("[+-]?(0x[0-9a-f]+|0o?[0-7]+|0b[01]+|0|[1-9]\\d*)")) return Optional.empty();
        try {
            boolean binary = digits.matches("[+-]?0b.*");
            return Optional.of(
                    binary ? Long.parseLong(digits.replace("0b", ""), 2) : Long.decode(digits.replace("o", "")));
        } catch (NumberFormatException e) {
            return Optional.empty();
        }
    }

    public static Optional<Double> parse(String text) {
        boolean decimal = text.matches("[+-]?(\\d++\\.?\\d*+|\\.\\d++)([eE][+-]?\\d++)?");
        boolean hex = text.matches("[+-]?0[xX]\\p{XDigit}++\\.?\\p{XDigit}*+[pP][+-]?\\d++");
        return decimal || hex ? Optional.of(Double.parseDouble(text)) : Optional.empty();
    }

    private static String general(BigDecimal number, int precision) {
        int digits = precision < 0 ? 6 : Math.max(1, precision);
        BigDecimal rounded = precision < 0 ? number : number.round(new MathContext(digits, RoundingMode.HALF_EVEN));
        rounded = rounded.stripTrailingZeros();
        int exponent = exponent(rounded);
        return exponent < -4 || exponent >= digits
                ? scientific(rounded, rounded.precision() - 1)
                : rounded.toPlainString();
    }

    private static String scientific(BigDecimal number, int places) {
        BigDecimal rounded = number.round(new MathContext(places + 1, RoundingMode.HALF_EVEN));
        int exponent = exponent(rounded);
        return rounded.movePointLeft(exponent)
                        .setScale(places, RoundingMode.HALF_EVEN)
                        .toPlainString()
                + (exponent < 0 ? "e-" : "e+")
                + (Math.abs(exponent) < 10 ? "0" : "")
                + Math.abs(exponent);
    }

    private static int exponent(BigDecimal number) {
        return number.signum() == 0 ? 0 : number.precision() - number.scale() - 1;
    }
}
