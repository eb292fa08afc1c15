package dev.caravan.cli.client;

import dev.caravan.cli.output.CommandException;

/** The agent answered, and refused. */
public final class ApiException extends CommandException {
    private final int status;
    private final String body;

    ApiException(int status, String body) {
        super("Unexpected response code: " + status + (body.isBlank() ? "" : " (" + body.strip() + ")"));
        this.status = status;
        this.body = body;
    }

    public int status() {
        return status;
    }

    /** The same refusal, in other words. */
    public ApiException withBody(String other) {
        return new ApiException(status, other);
    }

    public String body() {
        return body;
    }
}
