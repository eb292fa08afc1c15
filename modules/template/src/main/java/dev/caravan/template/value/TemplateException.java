package dev.caravan.template.value;

import static java.util.Objects.requireNonNull;

/** A template that cannot be parsed or rendered. A function throws it with the cause alone, and the place is added. */
public final class TemplateException extends RuntimeException {
    public TemplateException(String message) {
        super(message, null, false, false);
    }

    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }
}
