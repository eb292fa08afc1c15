package dev.caravan.api.client;

import static dev.caravan.api.http.Permission.MANAGEMENT;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.caravan.acl.Principal;
import dev.caravan.api.http.Reply;
import dev.caravan.api.http.Request;
import dev.caravan.api.http.Route;
import dev.caravan.api.http.Router;
import dev.caravan.model.Id;
import dev.caravan.model.acl.Claims;
import dev.caravan.node.allocation.LocalAllocation;
import dev.caravan.node.allocation.RemoteDisks;
import dev.caravan.node.identity.OwnIdentity;
import dev.caravan.server.Server;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Carries an ephemeral disk from the node of an allocation that has ended to the node of its successor. */
public record DiskRoutes(Function<Request, LocalAllocation> allocation, NodeFinder finder) {
    /** Asks for disks through the API, with a token that proves which node is asking. */
    public static RemoteDisks through(Router api, OwnIdentity identity) {
        return (id, out) -> {
            Reply reply = api.handle(
                    Request.get("/v1/client/allocation/" + id + "/snapshot").withToken(identity.renew()));
            var reason = new ByteArrayOutputStream();
            reply.body().writeTo(reply.status() == 200 ? out : reason);
            if (reply.status() != 200) throw new IOException(reason.toString(UTF_8));
        };
    }

    List<Route> routes() {
        return List.of(Route.get(
                "/v1/client/allocation/:id/snapshot", MANAGEMENT.or(this::comesFromSuccessor), request -> {
                    LocalAllocation found = allocation.apply(request);
                    found.awaitEnd();
                    return new Reply(200, Map.of(Reply.CONTENT_TYPE, "application/x-tar"), false, found::writeDisk);
                }));
    }

    /** Only a server can tell, and every node asks through one. */
    private boolean comesFromSuccessor(Request request) {
        Server server = finder.server();
        Id wanted = request.id("alloc");
        return server != null
                && request.authenticate().map(Principal::claims).orElse(null) instanceof Claims.OfNode(Id node)
                && server.state().allocationsOn(node).stream()
                        .anyMatch(heir -> heir.isLive()
                                && wanted.equals(heir.lineage().previous())
                                && heir.group().ephemeralDisk().migrate());
    }
}
