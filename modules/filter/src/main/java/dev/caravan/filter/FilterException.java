package dev.caravan.filter;

/** A mistake in a filter expression, in words for the user. */
public final class FilterException extends RuntimeException {
    FilterException(String message) {
        super(message, null, false, false);
    }
}
