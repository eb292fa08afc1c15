package dev.caravan.cluster;

/** This server does not lead. If it did when it took the command, the next leader may still commit that. */
public final class NotLeaderException extends RuntimeException {
    public NotLeaderException(String message) {
        super(message, null, false, false);
    }
}
