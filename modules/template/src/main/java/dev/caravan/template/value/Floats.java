package dev.caravan.template.value;

import dev.caravan.text.Decimals;
import java.math.BigDecimal;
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
                    case 'e' -> Decimals.scientific(digits, precision < 0 ? digits.precision() - 1 : precision);
                    default -> Decimals.general(digits, precision);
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
}
