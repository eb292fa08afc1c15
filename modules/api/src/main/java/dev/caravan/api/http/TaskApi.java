package dev.caravan.api.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.caravan.model.Bytes;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** The rule for requests over a task's socket: each needs a good token, whatever its route, and also with ACLs off. */
public final class TaskApi {
    /** Where a server says whether a token is good. */
    public static final String CHECK_PATH = "/v1/acl/identity/check";

    private TaskApi() {}

    /** @throws HttpError unless the request may go on to its route */
    static void admit(Request request, Router router) throws IOException, InterruptedException {
        if (request.token().isEmpty()) throw new HttpError(401, "Unauthorized: the task API needs a token");
        var check = new Request(
                "GET", List.of(CHECK_PATH.substring(1).split("/", -1)), Map.of(), Map.of(), Bytes.EMPTY, Map.of());
        Reply verdict = router.handle(check.withToken(request.token()));
        var reason = new ByteArrayOutputStream();
        verdict.body().writeTo(reason);
        if (verdict.status() != 200) throw new HttpError(verdict.status(), reason.toString(UTF_8));
    }
}
