package dev.caravan.api.http;

import java.io.IOException;

/** The rule for requests over a task's socket: each needs a good token, whatever its route, and also with ACLs off. */
public final class TaskApi {
    /** Where a server says whether a token is good. */
    public static final String CHECK_PATH = "/v1/acl/identity/check";

    private TaskApi() {}

    /** @throws HttpError unless the request may go on to its route */
    static void admit(Request request, Router router) throws IOException, InterruptedException {
        if (request.token().isEmpty()) throw new HttpError(401, "Unauthorized: the task API needs a token");
        Reply verdict = router.handle(Request.get(CHECK_PATH).withToken(request.token()));
        String reason = verdict.readText();
        if (verdict.status() != 200) throw new HttpError(verdict.status(), reason);
    }
}
