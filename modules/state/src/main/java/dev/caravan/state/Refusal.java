package dev.caravan.state;

import static java.util.Objects.requireNonNull;

/** A request that cannot be granted, with the reason in the user's words. It changes nothing. */
public final class Refusal extends RuntimeException {
    public enum Kind {
        /** Wrong in itself, or not possible as things stand. */
        INVALID,
        NOT_FOUND,
        /** Lost a race that a check-and-set or a lock decides. */
        CONFLICT,
        /** Might be granted later, or by another server. */
        UNAVAILABLE
    }

    private final Kind kind;

    private Refusal(Kind kind, String reason) {
        super(reason, null, false, false);
        this.kind = kind;
    }

    public static Refusal invalid(String reason) {
        return new Refusal(Kind.INVALID, reason);
    }

    /** @param what such as "job", for "job not found" */
    public static Refusal notFound(String what) {
        return new Refusal(Kind.NOT_FOUND, what + " not found");
    }

    public static Refusal conflict(String reason) {
        return new Refusal(Kind.CONFLICT, reason);
    }

    public static Refusal unavailable(String reason) {
        return new Refusal(Kind.UNAVAILABLE, reason);
    }

    public Kind kind() {
        return kind;
    }

    public String reason() {
        return requireNonNull(getMessage());
    }
}
