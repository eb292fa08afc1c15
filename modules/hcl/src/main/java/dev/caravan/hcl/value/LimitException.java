package dev.caravan.hcl.value;

import dev.caravan.hcl.source.Limits;

/** A value that would be over one of the limits. Unlike other failures, {@code try} and {@code can} do not hide it. */
public final class LimitException extends ValueException {
    public LimitException(String message) {
        super(message);
    }

    /** Refuses a value of this size, preferably before it is built. */
    public static void checkSize(long bytes) {
        if (bytes > Limits.VALUE_BYTES) {
            throw new LimitException("the value is larger than the limit of " + (Limits.VALUE_BYTES >> 20) + " MiB");
        }
    }
}
