package dev.caravan.api.cluster;

import dev.caravan.api.agent.AgentIdentity;
import dev.caravan.api.http.HttpError;
import dev.caravan.api.http.Permission;
import dev.caravan.api.http.Reply;
import dev.caravan.api.http.Request;
import dev.caravan.api.http.Route;
import dev.caravan.cluster.gossip.Advertisement;
import dev.caravan.cluster.gossip.Gossip;
import dev.caravan.cluster.gossip.KeyChange;
import dev.caravan.cluster.gossip.KnownServer;
import dev.caravan.cluster.gossip.SharedKeyring;
import dev.caravan.model.view.ClusterBodies;
import dev.caravan.model.view.ServerBodies;
import dev.caravan.server.Server;
import dev.caravan.text.HostPort;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** The servers of all regions, as gossip knows them. The server that is asked answers, with or without a leader. */
public record MemberRoutes(AgentIdentity agent, Server server) {
    private static final int GOSSIP_PORT = 4648;

    public List<Route> routes() {
        return List.of(
                Route.get(
                        "/v1/regions",
                        Permission.ANYONE,
                        request -> Reply.json(request, server.cluster().regions())),
                Route.get("/v1/agent/members", Permission.NODE_READ, this::members),
                Route.put("/v1/agent/join", Permission.AGENT_WRITE, this::join),
                Route.put("/v1/agent/force-leave", Permission.AGENT_WRITE, this::forceLeave),
                Route.get(
                        "/v1/agent/keyring/list",
                        Permission.AGENT_WRITE,
                        request -> changeKeys(request, KeyChange.NONE)),
                Route.put(
                        "/v1/agent/keyring/install",
                        Permission.AGENT_WRITE,
                        request -> changeKeys(request, KeyChange.INSTALL)),
                Route.put(
                        "/v1/agent/keyring/use", Permission.AGENT_WRITE, request -> changeKeys(request, KeyChange.USE)),
                Route.put(
                        "/v1/agent/keyring/remove",
                        Permission.AGENT_WRITE,
                        request -> changeKeys(request, KeyChange.REMOVE)));
    }

    public static ClusterBodies.ServerMember describe(Advertisement about, KnownServer.Status status) {
        Map<String, String> tags = new TreeMap<>();
        tags.put("role", "nomad");
        tags.put("id", about.id());
        tags.put("region", about.region());
        tags.put("dc", about.datacenter());
        tags.put("build", about.build());
        tags.put("rpc_addr", about.rpc().host());
        tags.put("port", Integer.toString(about.rpc().port()));
        tags.put("vsn", "1");
        tags.put("raft_vsn", "3");
        tags.put("features", Integer.toString(about.featureLevel()));
        if (about.expect() > 0) tags.put("expect", Integer.toString(about.expect()));
        if (about.expect() == 1) tags.put("bootstrap", "1");
        return ClusterBodies.ServerMember.of(
                about.name(),
                about.gossip().host(),
                about.gossip().port(),
                tags,
                status.name().toLowerCase(Locale.ROOT));
    }

    private Gossip gossip() {
        return server.cluster().gossip();
    }

    private Reply members(Request request) {
        var members = gossip().servers().stream()
                .map(known -> describe(known.about(), known.status()))
                .toList();
        return Reply.json(
                request, new ClusterBodies.Members(agent.name(), agent.region(), agent.datacenter(), members));
    }

    private Reply join(Request request) {
        List<String> addresses = request.query().getOrDefault("address", List.of());
        if (addresses.isEmpty()) throw HttpError.badRequest("missing address to join");
        Gossip.Joined joined;
        try {
            joined = gossip().join(addresses.stream()
                    .map(address -> HostPort.parse(address, GOSSIP_PORT))
                    .toList());
        } catch (IllegalArgumentException e) {
            throw HttpError.badRequest(String.valueOf(e.getMessage()));
        }
        return Reply.json(
                request,
                new ServerBodies.Joined(
                        joined.servers(), joined.servers() > 0 ? "" : String.join("; ", joined.failures())));
    }

    private Reply forceLeave(Request request) {
        if (request.param("node").isEmpty()) throw HttpError.badRequest("missing node to force leave");
        gossip().forceLeave(request.param("node"), request.flag("prune", false));
        return Reply.empty(200);
    }

    private Reply changeKeys(Request request, KeyChange change) throws IOException {
        SharedKeyring.Census census;
        try {
            census = gossip().keyring()
                    .change(change, request.json(ServerBodies.GossipKey.class).key());
        } catch (IllegalArgumentException e) {
            throw HttpError.badRequest(String.valueOf(e.getMessage()));
        }
        if (change != KeyChange.NONE && !census.failures().isEmpty()) {
            throw new IOException("%d of %d servers did not make the change: %s"
                    .formatted(census.failures().size(), census.servers(), census.failures()));
        }
        return Reply.json(request, new ServerBodies.GossipKeys(census.failures(), census.keys(), census.servers()));
    }
}
