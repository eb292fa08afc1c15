package dev.caravan.api.monitor;

import static java.util.Objects.requireNonNull;

import dev.caravan.api.client.NodeFinder;
import dev.caravan.api.cluster.Forwarding;
import dev.caravan.api.http.Handler;
import dev.caravan.api.http.HttpError;
import dev.caravan.api.http.Reply;
import dev.caravan.api.http.Request;
import dev.caravan.api.http.Route;
import dev.caravan.api.http.Tunnel;
import dev.caravan.node.LocalNode;
import dev.caravan.server.Server;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gets a request to the agent that {@code node_id} or {@code server_id} names. With neither, it is for this one. */
public record AgentFinder(@Nullable Server server, @Nullable LocalNode node) {
    public List<Route> routes(Inspection own) {
        return own.addressedRoutes().stream()
                .map(route -> route.around(here -> request -> handle(request, here)))
                .toList();
    }

    private Reply handle(Request request, Handler here) throws IOException, InterruptedException {
        String namedServer = request.param("server_id");
        if (!request.param("node_id").isEmpty()) {
            if (!namedServer.isEmpty()) throw HttpError.badRequest("Cannot target node and server simultaneously");
            return new NodeFinder(server, node).handle(request, here);
        }
        if (namedServer.isEmpty()) return here.handle(request);
        if (server == null)
            return Tunnel.forward(request, requireNonNull(node).servers().open(Tunnel.TO_SERVER));
        return new Forwarding(server).toServer(request, namedServer, here);
    }
}
