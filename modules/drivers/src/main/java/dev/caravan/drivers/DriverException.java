package dev.caravan.drivers;

import org.jspecify.annotations.Nullable;

/** Why a driver could not do something, in words for the job's author. */
public final class DriverException extends Exception {
    private final boolean recoverable;

    private DriverException(String message, boolean recoverable, @Nullable Throwable cause) {
        super(message, cause);
        this.recoverable = recoverable;
    }

    /** A failure that trying again would not mend, such as a mistake in the job. */
    public static DriverException permanent(String message) {
        return new DriverException(message, false, null);
    }

    public static DriverException permanent(String message, Throwable cause) {
        return new DriverException(message, false, cause);
    }

    /** A failure that may pass, so that the task's restart policy applies. */
    public static DriverException recoverable(String message, Throwable cause) {
        return new DriverException(message, true, cause);
    }

    public boolean isRecoverable() {
        return recoverable;
    }
}
