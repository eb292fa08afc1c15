package dev.caravan.api.keyring;

import dev.caravan.acl.ClusterRight;
import dev.caravan.api.http.HttpError;
import dev.caravan.api.http.Permission;
import dev.caravan.api.http.Reply;
import dev.caravan.api.http.Request;
import dev.caravan.api.http.Route;
import dev.caravan.api.query.Found;
import dev.caravan.api.query.Reads;
import dev.caravan.model.view.IdentityBodies;
import dev.caravan.server.Server;
import dev.caravan.server.watch.WatchKey;
import dev.caravan.state.Settings;
import dev.caravan.state.State;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** The root keys, of which only the public halves and the dates ever leave a server. */
public record KeyringRoutes(Server server, Reads reads) {
    private static final String ALGORITHM = "aes256-gcm";

    public List<Route> routes() {
        return List.of(
                Route.get(
                        "/v1/operator/keyring/keys",
                        Permission.of(ClusterRight.KEYRING_READ),
                        reads.of(WatchKey.Any.SETTINGS, (_, state) -> list(state))),
                Route.put("/v1/operator/keyring/rotate", Permission.of(ClusterRight.KEYRING_ROTATE), this::rotate),
                Route.delete("/v1/operator/keyring/key/:id", Permission.of(ClusterRight.KEYRING_DELETE), this::remove));
    }

    private static Found list(State state) {
        List<Settings.RootKey> keys = state.settings().rootKeys();
        return Found.of(
                keys.stream().mapToLong(Settings.RootKey::modifyIndex).reduce(1, Math::max),
                keys.stream().sorted(Comparator.comparing(Settings.RootKey::id)).map(KeyringRoutes::view));
    }

    private Reply rotate(Request request) {
        if (!List.of("", ALGORITHM).contains(request.param("algo")))
            throw HttpError.badRequest("the only algorithm is " + ALGORITHM);
        long publishNanos = request.number("publish_time", 0);
        Settings.RootKey key = server.rootKeys()
                .rotate(publishNanos == 0 ? null : Instant.ofEpochSecond(0, publishNanos), request.isOn("full"));
        return Reply.json(request, new IdentityBodies.Rotated(view(key), key.modifyIndex()))
                .atIndex(key.modifyIndex());
    }

    private Reply remove(Request request) {
        long index = server.rootKeys().remove(request.id("root key"), request.isOn("force"));
        return Reply.json(request, Map.of("Index", index)).atIndex(index);
    }

    private static IdentityBodies.Key view(Settings.RootKey key) {
        return new IdentityBodies.Key(
                key.id(),
                ALGORITHM,
                stateOf(key),
                key.createTime(),
                key.publishTime(),
                key.createIndex(),
                key.modifyIndex());
    }

    private static IdentityBodies.KeyState stateOf(Settings.RootKey key) {
        if (key.isActive()) return IdentityBodies.KeyState.ACTIVE;
        if (key.prepublished()) return IdentityBodies.KeyState.PREPUBLISHED;
        return key.rekeying() ? IdentityBodies.KeyState.REKEYING : IdentityBodies.KeyState.INACTIVE;
    }
}
