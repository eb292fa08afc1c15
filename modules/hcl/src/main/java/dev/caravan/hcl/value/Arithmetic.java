package dev.caravan.hcl.value;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;

/**
 * Arithmetic as HCL defines it: binary floating point with 512 bits. Each result is given as the shortest decimal that
 * stands for it, so 0.1 + 0.2 is 0.3.
 */
public final class Arithmetic {
    private static final int BITS = 512;
    /** This many digits tell any two numbers of that precision apart. */
    private static final int MAX_DIGITS = 156;

    private static final BigDecimal HALF = new BigDecimal("0.5");

    private Arithmetic() {}

    public static BigDecimal add(BigDecimal a, BigDecimal b) {
        return shortest(nearest(nearest(a).add(nearest(b))));
    }

    public static BigDecimal multiply(BigDecimal a, BigDecimal b) {
        return shortest(nearest(nearest(a).multiply(nearest(b))));
    }

    public static BigDecimal divide(BigDecimal a, BigDecimal b) {
        if (b.signum() == 0) throw new ValueException("a number cannot be divided by zero");
        return shortest(quotient(nearest(a), nearest(b)));
    }

    /** Has the sign of the dividend, which is also the result for a divisor of zero. */
    public static BigDecimal modulo(BigDecimal a, BigDecimal b) {
        if (b.signum() == 0) return a;
        if (isExact(a) && isExact(b)) return a.remainder(b);
        BigDecimal times = quotient(nearest(a), nearest(b)).setScale(0, RoundingMode.DOWN);
        return shortest(nearest(nearest(a).subtract(nearest(nearest(b).multiply(times)))));
    }

    private static boolean isExact(BigDecimal number) {
        return number.scale() <= 0 && number.toBigInteger().bitLength() <= BITS;
    }

    /** The exact value of the binary number nearest to this one. */
    private static BigDecimal nearest(BigDecimal number) {
        return isExact(number) ? number : quotient(number, BigDecimal.ONE);
    }

    private static BigDecimal quotient(BigDecimal a, BigDecimal b) {
        if (a.signum() == 0) return BigDecimal.ZERO;
        int scale = Math.max(a.scale(), b.scale());
        BigInteger top = a.movePointRight(scale).toBigInteger().abs();
        BigInteger bottom = b.movePointRight(scale).toBigInteger().abs();
        int shift = BITS - (top.bitLength() - bottom.bitLength());
        top = top.shiftLeft(Math.max(shift, 0));
        bottom = bottom.shiftLeft(Math.max(-shift, 0));
        if (top.compareTo(bottom.shiftLeft(BITS)) >= 0) {
            bottom = bottom.shiftLeft(1);
            shift--;
        }
        BigDecimal mantissa = new BigDecimal(top).divide(new BigDecimal(bottom), 0, RoundingMode.HALF_EVEN);
        BigDecimal magnitude = mantissa.multiply(shift >= 0 ? HALF.pow(shift) : BigDecimal.TWO.pow(-shift));
        return a.signum() == b.signum() ? magnitude : magnitude.negate();
    }

    private static BigDecimal shortest(BigDecimal binary) {
        if (isExact(binary)) return binary;
        int tooFew = 0;
        int enough = MAX_DIGITS;
        while (enough - tooFew > 1) {
            int digits = (tooFew + enough) / 2;
            if (nearest(binary.round(new MathContext(digits))).compareTo(binary) == 0) enough = digits;
            else tooFew = digits;
        }
        return binary.round(new MathContext(enough));
    }
}
