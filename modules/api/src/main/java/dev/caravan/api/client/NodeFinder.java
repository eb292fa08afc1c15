package dev.caravan.api.client;

import static java.util.Objects.requireNonNull;

import dev.caravan.acl.Capability;
import dev.caravan.api.cluster.Forwarding;
import dev.caravan.api.http.Handler;
import dev.caravan.api.http.HttpError;
import dev.caravan.api.http.Permission;
import dev.caravan.api.http.Reply;
import dev.caravan.api.http.Request;
import dev.caravan.api.http.Route;
import dev.caravan.api.http.Tunnel;
import dev.caravan.model.Id;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.view.NodeBodies;
import dev.caravan.node.LocalNode;
import dev.caravan.node.allocation.LocalAllocation;
import dev.caravan.server.Server;
import dev.caravan.state.Refusal;
import dev.caravan.state.State;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Gets a request to the node that it is about: this agent's own, one connected to this server, or one that a server knows. */
public record NodeFinder(@Nullable Server server, @Nullable LocalNode node) {
    public List<Route> routes() {
        return new ClientRoutes(() -> requireNonNull(node), this)
                .routes().stream()
                        .map(route -> route.around(here -> request -> handle(request, here)))
                        .toList();
    }

    /** Has the node that the request names answer it; {@code here} does if that is this agent's own. */
    public Reply handle(Request request, Handler here) throws IOException, InterruptedException {
        boolean byAllocation = ClientRoutes.isAboutAllocation(request);
        if (node != null
                && (byAllocation
                        ? node.allocation(ClientRoutes.allocationId(request)).isPresent()
                        : isOwn(namedNode(request), node))) {
            return here.handle(request);
        }
        if (server == null)
            return Tunnel.forward(request, requireNonNull(node).servers().open(Tunnel.TO_SERVER));
        // Nodes are connected to the leader.
        return new Forwarding(server)
                .atLeader(Route.guarded(checked -> toNode(checked, server)))
                .handle(request);
    }

    private static Reply toNode(Request request, Server server) throws IOException, InterruptedException {
        Id target = ClientRoutes.isAboutAllocation(request)
                ? homeOf(ClientRoutes.allocationId(request), server.state())
                : knownNode(namedNode(request), server.state());
        return Tunnel.forward(request, server.nodes().openTunnel(target));
    }

    /** Any one of the capabilities, in the namespace of the allocation that the request names. */
    Permission onAllocation(Capability... anyOf) {
        // One that is unknown now could be known by the time that the handler looks, so it is refused here.
        return Permission.inNamespaceOf(
                request -> Optional.of(allocation(request)
                        .orElseThrow(() -> ClientRoutes.unknown(ClientRoutes.allocationId(request)))
                        .job()
                        .namespace()),
                anyOf);
    }

    Optional<Allocation> allocation(Request request) {
        Id id = ClientRoutes.allocationId(request);
        return Optional.ofNullable(node)
                .flatMap(own -> own.allocation(id))
                .map(LocalAllocation::allocation)
                .or(() -> Optional.ofNullable(server)
                        .flatMap(own -> own.state().allocations().find(id)));
    }

    private static String namedNode(Request request) {
        String named = request.param("node_id");
        return named.isEmpty() && !request.body().isEmpty()
                ? request.json(NodeBodies.MetaChange.class).nodeId()
                : named;
    }

    private static boolean isOwn(String named, LocalNode node) {
        return named.isEmpty() || named.equals(node.id().toString());
    }

    private static Id homeOf(Id allocation, State state) {
        return state.allocations()
                .find(allocation)
                .orElseThrow(() -> ClientRoutes.unknown(allocation))
                .nodeId();
    }

    private static Id knownNode(String named, State state) {
        if (named.isEmpty()) throw HttpError.badRequest("this agent is not a client, so name a node with ?node_id=");
        return Id.tryParse(named)
                .flatMap(state.nodes()::find)
                .orElseThrow(() -> Refusal.notFound("node"))
                .id();
    }
}
