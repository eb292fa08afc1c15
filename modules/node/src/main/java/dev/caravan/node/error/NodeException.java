package dev.caravan.node.error;

import org.jspecify.annotations.Nullable;

/** A request that the node cannot meet, with a message for the user. */
public final class NodeException extends RuntimeException {
    /** What kind of refusal it is, for choosing an HTTP status. */
    public enum Kind {
        NOT_FOUND,
        BAD_REQUEST,
        FORBIDDEN,
        FAILED
    }

    private final Kind kind;

    private NodeException(Kind kind, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.kind = kind;
    }

    public static NodeException notFound(String message) {
        return new NodeException(Kind.NOT_FOUND, message, null);
    }

    public static NodeException badRequest(String message) {
        return new NodeException(Kind.BAD_REQUEST, message, null);
    }

    public static NodeException forbidden(String message) {
        return new NodeException(Kind.FORBIDDEN, message, null);
    }

    public static NodeException failed(String action, Throwable cause) {
        return new NodeException(Kind.FAILED, action + ": " + cause.getMessage(), cause);
    }

    public Kind kind() {
        return kind;
    }
}
