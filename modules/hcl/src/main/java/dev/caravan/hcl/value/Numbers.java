package dev.caravan.hcl.value;

import dev.caravan.hcl.source.Limits;
import java.math.BigDecimal;
import java.util.Optional;

/** HCL's numbers: held as the decimals that they print as, and bounded in size. */
public final class Numbers {
    private Numbers() {}

    public static Optional<BigDecimal> parse(String text) {
        if (text.length() > 2 * Limits.NUMBER_DIGITS || !text.chars().allMatch(c -> c < 0x80)) return Optional.empty();
        try {
            return Optional.of(normalize(new BigDecimal(text)));
        } catch (NumberFormatException e) {
            return Optional.empty();
        }
    }

    static BigDecimal normalize(BigDecimal number) {
        if (number.signum() == 0) return BigDecimal.ZERO;
        if (number.scale() > Limits.NUMBER_DIGITS
                || (long) number.precision() - number.scale() > Limits.NUMBER_DIGITS) {
            throw new LimitException("the number has more than the limit of " + Limits.NUMBER_DIGITS + " digits");
        }
        return number.stripTrailingZeros();
    }
}
