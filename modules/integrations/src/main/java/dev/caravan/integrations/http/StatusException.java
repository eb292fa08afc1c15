package dev.caravan.integrations.http;

import java.io.IOException;

/** A reply whose status is not 2xx. Any other {@link IOException} of a call means that there was no reply. */
public final class StatusException extends IOException {
    private static final int MAX_CHARS = 500;

    private final int status;

    StatusException(Response response) {
        super("status " + response.status() + ": " + oneLine(response.text()));
        status = response.status();
    }

    public int status() {
        return status;
    }

    /** Whether the request itself is at fault, so that repeating it unchanged is little use. */
    public boolean isLasting() {
        return status / 100 == 4 && status != 408 && status != 412 && status != 429;
    }

    private static String oneLine(String text) {
        String line = text.strip().replaceAll("\\s+", " ");
        return line.length() <= MAX_CHARS ? line : line.substring(0, MAX_CHARS) + "...";
    }
}
