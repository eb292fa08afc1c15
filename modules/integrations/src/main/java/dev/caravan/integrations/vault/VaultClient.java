package dev.caravan.integrations.vault;

import dev.caravan.integrations.http.Call;
import dev.caravan.integrations.http.Remote;
import dev.caravan.integrations.http.RemoteClient;
import dev.caravan.integrations.http.Response;
import dev.caravan.model.codec.CodecException;
import dev.caravan.model.codec.Json;
import dev.caravan.model.codec.JsonCodec;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Vault's HTTP API. It retries nothing. Safe for any thread. */
public final class VaultClient implements AutoCloseable {
    private static final int REDIRECT = 307;
    private static final int NOT_FOUND = 404;
    private static final int MAX_REASON_CHARS = 500;

    /** A sealed Vault tells only its version. */
    public record Health(
            @Json("version") String version,
            @Json("cluster_id") String clusterId,
            @Json("cluster_name") String clusterName) {}

    private record Errors(@Json("errors") List<String> errors) {}

    private final VaultSettings settings;
    private final RemoteClient configured;

    /** The active servers that standbys have pointed to. */
    private final Map<URI, RemoteClient> others = new ConcurrentHashMap<>();

    public VaultClient(VaultSettings settings) {
        this.settings = settings;
        configured = new RemoteClient("Vault", settings.remote());
    }

    /** Any server will do, be it sealed or a standby, each of which has a status of its own. */
    public Health health() throws VaultException, InterruptedException {
        Response reply = send(Call.get("/v1/sys/health").within(Duration.ofSeconds(10)));
        Health health = parse(Health.class, reply);
        if (health.version().isEmpty()) throw refusal(reply);
        return health;
    }

    /** @param role empty for the auth method's default */
    public VaultSecret.Auth logIn(String namespace, String role, String identity)
            throws VaultException, InterruptedException {
        SecretPath path = SecretPath.parse("auth/" + settings.loginPath() + "/login");
        VaultSecret.Auth auth = call("PUT", path, namespace, "", Map.of("role", role, "jwt", identity))
                .auth();
        if (auth == null || auth.clientToken().isEmpty()) throw VaultException.unreachable("Vault sent no token");
        return auth;
    }

    public VaultAccess as(String namespace, String token) {
        return new VaultAccess(this, namespace, token);
    }

    @Override
    public void close() {
        configured.close();
        others.values().forEach(RemoteClient::close);
    }

    VaultSecret call(String method, SecretPath path, String namespace, String token, @Nullable Object body)
            throws VaultException, InterruptedException {
        Call call = path.call(method)
                .header("X-Vault-Request", "true")
                .header("X-Vault-Namespace", namespace)
                .header("X-Vault-Token", token);
        Response reply = send(body == null ? call : call.json(body));
        if (reply.status() == NOT_FOUND && isOfProxy(reply))
            throw VaultException.unreachable("the reply, with status 404, is not Vault's");
        // So too for a version that was deleted, although its metadata comes along.
        if (reply.status() == NOT_FOUND) throw VaultException.notFound(path.path());
        if (reply.status() / 100 != 2) throw refusal(reply);
        return reply.body().length == 0 ? VaultSecret.EMPTY : parse(VaultSecret.class, reply);
    }

    /** A proxy that has lost its route to Vault says "not found" too, but not in JSON. */
    private static boolean isOfProxy(Response reply) {
        return !reply.text().isBlank() && !reply.text().stripLeading().startsWith("{");
    }

    private Response send(Call call) throws VaultException, InterruptedException {
        try {
            Response reply = configured.send(call);
            return reply.status() == REDIRECT ? activeServer(reply).send(call) : reply;
        } catch (IOException e) {
            throw new VaultException(String.valueOf(e.getMessage()), e);
        }
    }

    private RemoteClient activeServer(Response redirect) throws VaultException {
        Remote own = settings.remote();
        try {
            URI location = own.base().resolve(redirect.header("Location"));
            Remote active = Remote.parse(location.getScheme() + "://" + location.getRawAuthority(), true, own.tls());
            if (own.isSecure() && !active.isSecure())
                throw VaultException.unreachable("Vault redirects from HTTPS to " + active + ", which is not followed");
            return others.computeIfAbsent(active.base(), _ -> new RemoteClient("Vault", active));
        } catch (IllegalArgumentException e) {
            throw new VaultException("Vault redirects to an address that is not valid", e);
        }
    }

    private static <T> T parse(Class<T> type, Response reply) throws VaultException {
        try {
            return JsonCodec.read(type, reply.body());
        } catch (CodecException _) {
            // The codec's message could quote a secret.
            throw VaultException.unreachable("the reply, with status " + reply.status() + ", is not Vault's");
        }
    }

    private static VaultException refusal(Response reply) {
        String reason;
        try {
            reason = String.join(
                            "; ", JsonCodec.read(Errors.class, reply.body()).errors())
                    .replaceAll("^\\d+ errors? occurred:\\s*\\*", "")
                    .replaceAll("\\s+", " ")
                    .strip();
        } catch (CodecException _) {
            reason = "";
        }
        String brief = reason.substring(0, Math.min(reason.length(), MAX_REASON_CHARS));
        return new VaultException(
                reply.status(), (brief.isEmpty() ? "no reason given" : brief) + " (status " + reply.status() + ")");
    }
}
