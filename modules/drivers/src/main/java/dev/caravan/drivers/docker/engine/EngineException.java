package dev.caravan.drivers.docker.engine;

import java.io.IOException;

/** The engine's refusal of a request, in its own words. */
public final class EngineException extends IOException {
    private final int status;

    EngineException(int status, String message) {
        super(message);
        this.status = status;
    }

    public boolean isNotFound() {
        return status == 404;
    }

    public boolean isConflict() {
        return status == 409;
    }

    /** Whether the request itself is at fault, so that repeating it is no use. */
    public boolean isLasting() {
        return status == 400 || status == 403 || status == 501;
    }
}
