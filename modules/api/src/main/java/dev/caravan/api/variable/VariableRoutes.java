package dev.caravan.api.variable;

import static dev.caravan.api.http.Permission.ANY_CALLER;
import static java.util.Objects.requireNonNullElse;

import dev.caravan.acl.VariableRight;
import dev.caravan.api.http.HttpError;
import dev.caravan.api.http.Permission;
import dev.caravan.api.http.Reply;
import dev.caravan.api.http.Request;
import dev.caravan.api.http.Route;
import dev.caravan.api.query.Found;
import dev.caravan.api.query.Listing;
import dev.caravan.api.query.Reads;
import dev.caravan.model.variable.Variable;
import dev.caravan.model.variable.VariableKey;
import dev.caravan.model.variable.VariableMetadata;
import dev.caravan.server.Server;
import dev.caravan.server.variable.Variables;
import dev.caravan.server.watch.WatchKey;
import dev.caravan.state.State;
import dev.caravan.state.StoredVariable;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reading, writing and locking variables. */
public record VariableRoutes(Server server, Reads reads) {
    private static final List<String> LOCK_VERBS = List.of("lock-acquire", "lock-renew", "lock-release");

    /** Values are read as any JSON, since a number must be refused rather than taken as its text. */
    private record Body(Map<String, Object> items, @Nullable Lock lock) {}

    /** Clients give a duration as text or in nanoseconds. */
    private record Lock(
            String id, @Nullable Object ttl, @Nullable Object lockDelay) {}

    public List<Route> routes() {
        return List.of(
                Route.get("/v1/vars", ANY_CALLER, reads.of(WatchKey.Any.VARIABLES, VariableRoutes::list)),
                Route.get(
                        "/v1/var/*path",
                        onVariable(VariableRight.READ),
                        reads.of(
                                request -> List.of(new WatchKey.OfVariable(key(request))),
                                (request, state) -> Found.row(
                                        state.variables(),
                                        key(request),
                                        "variable",
                                        stored -> stored.metadata().modifyIndex(),
                                        stored -> new Variable(
                                                shown(request, stored.metadata()),
                                                server.variables()
                                                        .read(state, stored.key())
                                                        .orElseThrow()
                                                        .items())))),
                Route.put("/v1/var/*path", onVariable(VariableRight.WRITE), this::put),
                Route.delete("/v1/var/*path", onVariable(VariableRight.DESTROY), request -> {
                    Variables.Written written = server.variables().delete(key(request), request.number("cas"));
                    return written.conflict()
                            ? reply(request, written)
                            : Reply.empty(204).atIndex(written.index());
                }));
    }

    private static Permission onVariable(VariableRight right) {
        return request -> request.acl().allowsVariable(request.namespace(), request.variable("path"), right);
    }

    private static VariableKey key(Request request) {
        return new VariableKey(request.namespace(), request.variable("path"));
    }

    private static Found list(Request request, State state) {
        Function<StoredVariable, VariableMetadata> shown = stored -> shown(request, stored.metadata());
        return Listing.byName(
                        request,
                        state.variables(),
                        VariableKey::new,
                        stored -> stored.key().namespace(),
                        stored -> stored.key().path())
                .where(stored -> request.acl()
                        .allowsVariable(stored.key().namespace(), stored.key().path(), VariableRight.LIST))
                .page(state.variables().index(), shown, shown);
    }

    /** Whoever knows a lock's ID can release it, so only a management token is told. */
    private static VariableMetadata shown(Request request, VariableMetadata all) {
        return request.acl().isManagement() ? all : all.withLock(null);
    }

    private Reply put(Request request) {
        Body body = request.json(Body.class);
        Lock lock = requireNonNullElse(body.lock(), new Lock("", null, null));
        List<String> verbs = LOCK_VERBS.stream().filter(request::has).toList();
        if (verbs.size() + (request.has("cas") ? 1 : 0) > 1) {
            throw HttpError.badRequest("a request may have only one of cas, " + String.join(", ", LOCK_VERBS));
        }
        Variables variables = server.variables();
        VariableKey key = key(request);
        return switch (verbs.isEmpty() ? "" : verbs.getFirst()) {
            case "lock-acquire" ->
                reply(
                        request,
                        variables.acquireLock(key, items(body), duration(lock.ttl()), duration(lock.lockDelay())));
            case "lock-renew" -> Reply.json(request, variables.renewLock(key, lock.id()));
            case "lock-release" -> reply(request, variables.releaseLock(key, lock.id()));
            default -> reply(request, variables.put(key, items(body), request.number("cas"), lock.id()));
        };
    }

    private static Map<String, String> items(Body body) {
        Map<String, String> items = new TreeMap<>();
        body.items().forEach((name, value) -> {
            if (!(value instanceof String text))
                throw HttpError.badRequest("the item \"" + name + "\" is not a string");
            items.put(name, text);
        });
        return items;
    }

    private static String duration(@Nullable Object given) {
        return given instanceof Number nanos ? nanos.longValue() + "ns" : Objects.toString(given, "");
    }

    /** A conflict shows what is there now, but not the ID of another's lock. Items are only for those who may read them. */
    private static Reply reply(Request request, Variables.Written written) {
        Variable current = written.variable();
        if (current != null && !onVariable(VariableRight.READ).allows(request))
            current = new Variable(current.metadata(), Map.of());
        if (!written.conflict()) return Reply.json(request, current).atIndex(written.index());
        if (current == null || current.metadata().lock() != null) {
            current = new Variable(
                    new VariableMetadata(request.namespace(), request.variable("path"), null, 0, null, 0, null),
                    Map.of());
        }
        return Reply.json(request, current).withStatus(409).atIndex(written.index());
    }
}
