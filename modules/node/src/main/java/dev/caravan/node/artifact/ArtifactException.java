package dev.caravan.node.artifact;

/** Why an artifact is not in its place, in words for the job's author. They hold none of its credentials. */
public final class ArtifactException extends Exception {
    private final boolean recoverable;

    ArtifactException(String message, boolean recoverable, Throwable cause) {
        super(message, cause);
        this.recoverable = recoverable;
    }

    /** Whether trying again might help. */
    public boolean isRecoverable() {
        return recoverable;
    }
}
