package dev.caravan.api.audit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.caravan.acl.Authenticator;
import dev.caravan.acl.Principal;
import dev.caravan.api.http.Reply;
import dev.caravan.model.Id;
import dev.caravan.model.namespace.Namespace;
import dev.caravan.state.Refusal;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLDecoder;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpStatus;
import org.jspecify.annotations.Nullable;

/**
 * The two events of one request. The agent that a request comes to writes them, wherever it is then answered, so they
 * have the caller's own address and no request is logged twice. Bodies and headers are never logged.
 */
public final class AuditTrail {
    private static final String RECEIVED = "OperationReceived";
    private static final String COMPLETE = "OperationComplete";
    private static final String REDACTED = "<redacted>";
    private static final int LONGEST_ERROR = 1024;
    private static final Set<String> HARMLESS_TOKENS = Set.of("next_token", "idempotency_token");
    private static final Pattern SECRET_NAME =
            Pattern.compile("(?i).*(token|secret|password|nonce).*|ott|code|state|key");

    private final Audit audit;
    private final Arrival arrival;
    private final Authenticator authenticator;
    private final Instant time = Instant.now();
    private final Id id = Id.random(ThreadLocalRandom.current());
    private final Id requestId = Id.random(ThreadLocalRandom.current());
    private final String token;
    private final List<String> secrets = new ArrayList<>();
    private AuditEvent.@Nullable Asked asked;
    private AuditEvent.@Nullable Auth auth;
    private boolean mayBeQuoted;

    public AuditTrail(Audit audit, Arrival arrival, String token, Authenticator authenticator) {
        this.audit = audit;
        this.arrival = arrival;
        mayBeQuoted = arrival.hasBody();
        this.token = token;
        this.authenticator = authenticator;
    }

    /** The handler runs only once the first event is written, and its reply is sent only once the second is. */
    public Reply around(Handler handler) throws IOException, InterruptedException {
        if (!wants(RECEIVED) && !wants(COMPLETE)) return handler.handle();
        // Beforehand, since the request may end its own token.
        auth = identify(token).map(AuditEvent.Auth::of).orElse(null);
        // Only what is known to be a secret, or a caller could blank out any part of the path.
        if (auth != null && !token.isEmpty()) secrets.add(token);
        asked = describe();
        if (!note(RECEIVED, null)) return unaudited("so the request was not carried out");
        Reply reply = handler.handle();
        String error = "";
        if (reply.status() >= 400 && !reply.live()) {
            var body = new ByteArrayOutputStream();
            reply.body().writeTo(body);
            reply = new Reply(reply.status(), reply.headers(), false, body::writeTo);
            error = errorOf(reply, body.toString(UTF_8));
        }
        if (note(COMPLETE, new AuditEvent.Answered(reply.status(), error))) return reply;
        reply.discard();
        return unaudited("so the reply is withheld, though the request may have taken effect");
    }

    /** Answers the request. */
    public interface Handler {
        Reply handle() throws IOException, InterruptedException;
    }

    private static Reply unaudited(String consequence) {
        return Reply.text(500, "the audit log cannot be written, " + consequence);
    }

    private boolean wants(String stage) {
        return audit.wants(arrival.path(), stage, arrival.method());
    }

    private boolean note(String stage, AuditEvent.@Nullable Answered response) {
        if (!wants(stage)) return true;

        var payload = new AuditEvent.Payload(id, stage, "audit", time, 1, auth, requireNonNull(asked), response);
        return audit.deliver(new AuditEvent(Instant.now(), "audit", payload));
    }

    private Optional<Principal> identify(String secret) {
        try {
            return authenticator.authenticate(secret);
        } catch (Refusal | UncheckedIOException _) {
            return Optional.empty(); // no server could say, and the route is told the same
        }
    }

    private AuditEvent.Asked describe() {
        // People give a token's secret where its accessor belongs.
        String named = arrival.path().replaceFirst("^/v1/acl/token/", "");
        if (Id.tryParse(named)
                .flatMap(_ -> identify(named))
                .map(Principal::token)
                .isPresent()) secrets.add(named);
        String namespace = Namespace.DEFAULT;
        StringJoiner query = new StringJoiner("&", "?", "").setEmptyValue("");
        for (String pair :
                arrival.query().isEmpty() ? new String[0] : arrival.query().split("&", -1)) {
            String[] parts = pair.split("=", 2);
            String name = decoded(parts[0]);
            String value = parts.length == 2 ? decoded(parts[1]) : "";
            if (name.equals("namespace") && !value.isEmpty() && namespace.equals(Namespace.DEFAULT)) namespace = value;
            boolean isSecret = !value.isEmpty() && mayBeSecret(name, value);
            mayBeQuoted |= isSecret;
            query.add(isSecret ? parts[0] + "=" + REDACTED : pair);
        }
        return new AuditEvent.Asked(
                requestId,
                arrival.method(),
                scrubbed(arrival.path() + query),
                Map.of("id", namespace),
                new AuditEvent.Sender(arrival.remoteAddress(), arrival.userAgent()),
                Map.of("ip", arrival.localAddress()));
    }

    private static boolean mayBeSecret(String name, String value) {
        if (name.equals("filter")) return value.contains("Secret");
        return !HARMLESS_TOKENS.contains(name) && SECRET_NAME.matcher(name).matches();
    }

    private static String decoded(String text) {
        try {
            return URLDecoder.decode(text, UTF_8);
        } catch (IllegalArgumentException _) {
            return text;
        }
    }

    /** A refusal may quote the request's body or a secret parameter, and a conflict holds the variable that it is about. */
    private String errorOf(Reply reply, String body) {
        boolean isText = Reply.TEXT.equals(reply.headers().get(Reply.CONTENT_TYPE));
        if (!isText || (mayBeQuoted && !body.equals("Permission denied"))) return HttpStatus.getMessage(reply.status());
        String text = scrubbed(body);
        return text.length() > LONGEST_ERROR ? text.substring(0, LONGEST_ERROR) : text;
    }

    private String scrubbed(String text) {
        String left = text;
        for (String secret : secrets) left = left.replace(secret, REDACTED);
        return left;
    }
}
