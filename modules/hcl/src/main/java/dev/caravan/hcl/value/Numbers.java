package dev.caravan.hcl.value;

import dev.caravan.hcl.source.Limits;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Optional;

/** HCL's numbers: decimal, of about the precision of 512 bits, and bounded in size. */
public final class Numbers {
    private static final MathContext PRECISION = new MathContext(155, RoundingMode.HALF_EVEN);
    /** Quotients carry spare digits, so that {@code 1 / 3 * 3} rounds to 1. */
    private static final MathContext QUOTIENT = new MathContext(160, RoundingMode.HALF_EVEN);

    private Numbers() {}

    public static Optional<BigDecimal> parse(String text) {
        if (text.length() > 2 * Limits.NUMBER_DIGITS || !text.chars().allMatch(c -> c < 0x80)) return Optional.empty();
        try {
            return Optional.of(normalize(new BigDecimal(text)));
        } catch (NumberFormatException e) {
            return Optional.empty();
        }
    }

    public static BigDecimal round(BigDecimal exact) {
        return exact.round(PRECISION);
    }

    public static BigDecimal divide(BigDecimal dividend, BigDecimal divisor) {
        if (divisor.signum() == 0) throw new ValueException("a number cannot be divided by zero");
        return dividend.divide(divisor, QUOTIENT);
    }

    static BigDecimal normalize(BigDecimal number) {
        if (number.signum() == 0) return BigDecimal.ZERO;
        if (number.scale() > Limits.NUMBER_DIGITS || (long) number.precision() - number.scale() > Limits.NUMBER_DIGITS) {
            throw new LimitException("the number has more than the limit of " + Limits.NUMBER_DIGITS + " digits");
        }
        return number.stripTrailingZeros();
    }
}
