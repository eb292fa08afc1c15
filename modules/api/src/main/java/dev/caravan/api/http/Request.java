package dev.caravan.api.http;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.caravan.acl.Acl;
import dev.caravan.acl.Authenticator;
import dev.caravan.acl.Principal;
import dev.caravan.model.Bytes;
import dev.caravan.model.Id;
import dev.caravan.model.JobKey;
import dev.caravan.model.codec.BinaryCodec;
import dev.caravan.model.codec.CodecException;
import dev.caravan.model.codec.JsonCodec;
import dev.caravan.model.namespace.Namespace;
import dev.caravan.state.Refusal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A request, wherever it came from.
 *
 * @param method PUT for a POST, since the API does not tell them apart
 * @param path its segments, decoded
 * @param headers those that the API reads, by their names in lower case
 * @param variables the parts of the path that the route names
 */
public record Request(
        String method,
        List<String> path,
        Map<String, List<String>> query,
        Map<String, String> headers,
        Bytes body,
        Map<String, String> variables,
        Clearance clearance) {
    static final String TOKEN_HEADER = "x-nomad-token";

    private record Sent(
            String method,
            List<String> path,
            Map<String, List<String>> query,
            Map<String, String> headers,
            Bytes body) {}

    public Request(
            String method,
            List<String> path,
            Map<String, List<String>> query,
            Map<String, String> headers,
            Bytes body,
            Map<String, String> variables) {
        this(method, path, query, headers, body, variables, Clearance.NONE);
    }

    /** A read that this agent makes itself. */
    public static Request get(String path) {
        return new Request("GET", List.of(path.substring(1).split("/", -1)), Map.of(), Map.of(), Bytes.EMPTY, Map.of());
    }

    static Request fromBytes(byte[] message) {
        Sent sent = BinaryCodec.read(Sent.class, message);
        return new Request(sent.method(), sent.path(), sent.query(), sent.headers(), sent.body(), Map.of());
    }

    /** For another agent, with the token but with no word on what it allows. */
    byte[] toBytes() {
        return BinaryCodec.write(Sent.class, new Sent(method, path, query, headers, body));
    }

    Request matched(Route route, Map<String, String> values, Authenticator authenticator) {
        return new Request(
                method, path, query, headers, body, values, new Clearance(authenticator, route.permission()));
    }

    /** The secret of a token, or an identity's JWT. Empty for someone anonymous. */
    public String token() {
        String token = headers.getOrDefault(TOKEN_HEADER, "").strip();
        if (!token.isEmpty()) return token;
        String[] authorization =
                headers.getOrDefault("authorization", "").strip().split(" ", 2);
        return authorization.length == 2 && authorization[0].equalsIgnoreCase("bearer") ? authorization[1].strip() : "";
    }

    public Request withToken(String secret) {
        Map<String, String> changed = new TreeMap<>(headers);
        changed.put(TOKEN_HEADER, secret);
        return new Request(method, path, query, changed, body, variables);
    }

    /** Empty if the token is unknown or has expired. */
    public Optional<Principal> authenticate() {
        return clearance.principal(this);
    }

    /** What the caller may do, as of the last check. */
    public Acl acl() {
        return authenticate().map(Principal::acl).orElse(Acl.NOTHING);
    }

    /** Looks the token up anew, and asks the route's permission. */
    public boolean isPermitted() {
        return clearance.holdsNow(this);
    }

    public void checkPermission() {
        if (!isPermitted()) throw HttpError.permissionDenied();
    }

    public String variable(String name) {
        return requireNonNull(variables.get(name), name);
    }

    /** @param what such as "alloc": text that is no ID names nothing, and so is "alloc not found" */
    public Id id(String what) {
        return Id.tryParse(variable("id")).orElseThrow(() -> Refusal.notFound(what));
    }

    /** Refuses a body that names another thing than the path does, if the path names one. */
    public void requireMatch(String variable, String inBody) {
        String inPath = variables.getOrDefault(variable, inBody);
        if (inPath.equals(inBody)) return;
        throw HttpError.badRequest(
                "the %s \"%s\" in the body does not match \"%s\" in the path".formatted(variable, inBody, inPath));
    }

    public JobKey jobKey() {
        return new JobKey(namespace(), variable("job"));
    }

    /** May be {@link Namespace#ALL}. */
    public String namespace() {
        return param("namespace").isEmpty() ? Namespace.DEFAULT : param("namespace");
    }

    /** Whether a list holds the rows of a namespace: they are asked for, and the route's permission shows them. */
    public boolean covers(String namespace) {
        return asksFor(namespace) && maySee(namespace);
    }

    public boolean asksFor(String namespace) {
        return namespace().equals(Namespace.ALL) || namespace().equals(namespace);
    }

    public boolean maySee(String namespace) {
        return clearance.shows(acl(), namespace);
    }

    public boolean wantsWebSocket() {
        return method.equals("GET") && "websocket".equalsIgnoreCase(headers.get("upgrade"));
    }

    /** For sending on. */
    public Request withParam(String name, String value) {
        Map<String, List<String>> changed = new TreeMap<>(query);
        changed.put(name, List.of(value));
        return new Request(method, path, changed, headers, body, variables);
    }

    public boolean has(String name) {
        return query.containsKey(name);
    }

    /** Empty if it is not given. */
    public String param(String name) {
        List<String> values = query.getOrDefault(name, List.of());
        return values.isEmpty() ? "" : values.getFirst();
    }

    public boolean flag(String name, boolean otherwise) {
        return switch (param(name).toLowerCase(Locale.ROOT)) {
            case "" -> otherwise;
            case "1", "t", "true" -> true;
            case "0", "f", "false" -> false;
            default -> throw HttpError.badRequest("%s must be true or false, not \"%s\"".formatted(name, param(name)));
        };
    }

    /** A flag that is on when it is only named, as {@code ?stale} is. */
    public boolean isOn(String name) {
        return has(name) && flag(name, true);
    }

    public @Nullable Long number(String name) {
        if (param(name).isEmpty()) return null;
        try {
            return Long.parseLong(param(name));
        } catch (NumberFormatException _) {
            throw HttpError.badRequest("Invalid %s: \"%s\" is not a whole number".formatted(name, param(name)));
        }
    }

    public long number(String name, long otherwise) {
        return requireNonNullElse(number(name), otherwise);
    }

    /** An empty body counts as an empty object. */
    public <T> T json(Class<T> type) {
        try {
            return body.isEmpty() ? JsonCodec.read(type, "{}") : JsonCodec.read(type, body.open());
        } catch (CodecException e) {
            throw HttpError.badRequest("Invalid JSON in the request's body: " + e.getMessage());
        }
    }
}
