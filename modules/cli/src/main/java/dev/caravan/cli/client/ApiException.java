package dev.caravan.cli.client;

import dev.caravan.cli.output.CommandException;
import java.net.HttpURLConnection;

/** The agent answered, and refused. */
public final class ApiException extends CommandException {
    private static final int TOO_MANY_REQUESTS = 429;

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

    /** Whether asking again would be in vain. An agent that is too busy, or has no leader, may take it later. */
    public boolean isFinal() {
        return status < HttpURLConnection.HTTP_INTERNAL_ERROR && status != TOO_MANY_REQUESTS;
    }

    /** Unhealthy servers are described under the status of a busy agent, which sends no JSON with it. */
    public boolean describesHealth() {
        return status == TOO_MANY_REQUESTS && body.startsWith("{");
    }

    /** The same refusal, in other words. */
    public ApiException withBody(String other) {
        return new ApiException(status, other);
    }

    public String body() {
        return body;
    }
}
