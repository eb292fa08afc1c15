package dev.caravan.agent.telemetry;

import java.math.BigDecimal;

final class Decimals {
    private Decimals() {}

    /** With no exponent, which not every collector reads, and no fraction if it is whole. */
    static String plain(double value) {
        return BigDecimal.valueOf(value).stripTrailingZeros().toPlainString();
    }
}
