package dev.caravan.api.http;

/** Ends a request with a status, and a reason in plain text. */
public final class HttpError extends RuntimeException {
    static final String PERMISSION_DENIED = "Permission denied";

    private final int status;

    public HttpError(int status, String reason) {
        super(reason, null, false, false);
        this.status = status;
    }

    public static HttpError badRequest(String reason) {
        return new HttpError(400, reason);
    }

    public static HttpError permissionDenied() {
        return new HttpError(403, PERMISSION_DENIED);
    }

    int status() {
        return status;
    }
}
