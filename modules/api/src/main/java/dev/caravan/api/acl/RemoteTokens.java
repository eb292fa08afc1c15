package dev.caravan.api.acl;

import static dev.caravan.api.http.Permission.ANY_CALLER;

import dev.caravan.acl.AclSettings;
import dev.caravan.acl.Authenticator;
import dev.caravan.acl.CachingAuthenticator;
import dev.caravan.acl.Principal;
import dev.caravan.api.http.Reply;
import dev.caravan.api.http.Request;
import dev.caravan.api.http.Route;
import dev.caravan.api.http.Tunnel;
import dev.caravan.model.codec.BinaryCodec;
import dev.caravan.node.LocalNode;
import java.io.IOException;
import java.io.OutputStream;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;

/** Both ends of a client's question to its server: who holds this secret, and what are their policies? */
public record RemoteTokens(LocalNode node) implements CachingAuthenticator.Source {
    private static final String PATH = "/v1/acl/token/self/principal";

    public static Authenticator cached(LocalNode node, AclSettings settings) {
        return settings.enabled()
                ? new CachingAuthenticator(new RemoteTokens(node), settings.cacheTtl(), InstantSource.system())
                : Authenticator.OPEN;
    }

    static Route answer() {
        return Route.get(PATH, ANY_CALLER, request -> {
            byte[] described = BinaryCodec.write(
                    Principal.Described.class,
                    request.authenticate().orElseThrow().describe());
            return new Reply(
                    200, Map.of(Reply.CONTENT_TYPE, "application/octet-stream"), false, out -> out.write(described));
        });
    }

    @Override
    public Optional<Principal.Described> describe(String secret) throws IOException {
        // Any server will do, so that a node can be looked at while the cluster has no leader.
        Request request = Request.get(PATH).withParam("stale", "").withToken(secret);
        try {
            Reply reply = Tunnel.forward(request, node.servers().open(Tunnel.TO_SERVER));
            if (reply.status() != 403)
                return Optional.of(BinaryCodec.read(Principal.Described.class, reply.successfulBody()));
            reply.body().writeTo(OutputStream.nullOutputStream());
            return Optional.empty();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException("the agent is shutting down", e);
        }
    }
}
