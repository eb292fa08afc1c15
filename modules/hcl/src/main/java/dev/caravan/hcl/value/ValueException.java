package dev.caravan.hcl.value;

import static java.util.Objects.requireNonNull;

/** A value that does not suit its use. The message is a phrase; whoever knows the place adds it. */
public class ValueException extends RuntimeException {
    public ValueException(String message) {
        super(message, null, false, false);
    }

    public String reason() {
        return requireNonNull(getMessage());
    }
}
