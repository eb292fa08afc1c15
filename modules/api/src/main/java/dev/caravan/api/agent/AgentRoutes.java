package dev.caravan.api.agent;

import static dev.caravan.api.http.Permission.AGENT_READ;
import static dev.caravan.api.http.Permission.AGENT_WRITE;
import static dev.caravan.api.http.Permission.ANYONE;

import dev.caravan.api.cluster.MemberRoutes;
import dev.caravan.api.http.HttpError;
import dev.caravan.api.http.Reply;
import dev.caravan.api.http.Request;
import dev.caravan.api.http.Route;
import dev.caravan.cluster.LogStatus;
import dev.caravan.cluster.Member;
import dev.caravan.cluster.gossip.Gossip;
import dev.caravan.cluster.gossip.KnownServer;
import dev.caravan.model.Durations;
import dev.caravan.model.codec.Json;
import dev.caravan.model.view.ClusterBodies;
import dev.caravan.node.LocalNode;
import dev.caravan.server.Server;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What every agent answers about itself, and never hands on. */
public record AgentRoutes(
        AgentIdentity agent,
        @Nullable Server server,
        @Nullable LocalNode node) {
    private record Health(
            @Json("ok") boolean ok, @Json("message") String message) {}

    public List<Route> routes() {
        return List.of(
                Route.get("/v1/agent/self", AGENT_READ, this::self),
                Route.get("/v1/agent/health", ANYONE, this::health),
                Route.get("/v1/agent/servers", AGENT_READ, request -> Reply.json(request, knownServers(client()))),
                Route.put("/v1/agent/servers", AGENT_WRITE, this::replaceServers));
    }

    private LocalNode client() {
        if (node == null) throw new HttpError(501, "this agent is not a client");
        return node;
    }

    private List<String> knownServers(LocalNode client) {
        return server != null ? server.peers() : client.servers().addresses();
    }

    private Reply replaceServers(Request request) {
        List<String> addresses = request.query().getOrDefault("address", List.of());
        if (addresses.isEmpty()) throw HttpError.badRequest("missing server address");
        client().servers().replace(addresses);
        return Reply.empty(200);
    }

    private Reply self(Request request) {
        Map<String, Map<String, String>> stats = new TreeMap<>();
        stats.put(
                "runtime",
                sorted(Map.of(
                        "kernel.name",
                        "linux",
                        "arch",
                        System.getProperty("os.arch"),
                        "cpu_count",
                        Runtime.getRuntime().availableProcessors(),
                        "version",
                        "java" + Runtime.version())));
        if (server != null) addServerStats(server, stats);
        if (node != null) {
            stats.put(
                    "client",
                    sorted(Map.of(
                            "node_id", node.id(),
                            "known_servers", String.join(",", knownServers(node)),
                            "num_allocations", node.allocationCount(),
                            "last_heartbeat",
                                    Durations.format(
                                            Duration.between(node.session().lastContact(), Instant.now())),
                            "heartbeat_ttl", Durations.format(node.session().heartbeatInterval()))));
        }
        return Reply.json(
                request,
                new ClusterBodies.AgentSelf(
                        agent.config().get(),
                        server == null
                                ? null
                                : MemberRoutes.describe(
                                        server.cluster().gossip().self(), KnownServer.Status.ALIVE),
                        stats));
    }

    private static void addServerStats(Server server, Map<String, Map<String, String>> stats) {
        LogStatus log = server.logStatus();
        stats.put(
                "nomad",
                sorted(Map.of(
                        "server",
                        true,
                        "leader",
                        server.isLeader(),
                        "leader_addr",
                        log.leader().map(Member::address).orElse(""),
                        "bootstrap",
                        server.cluster().gossip().self().expect() == 1,
                        "known_regions",
                        server.cluster().regions().size())));
        Gossip gossip = server.cluster().gossip();
        List<KnownServer.Status> members =
                gossip.servers().stream().map(KnownServer::status).toList();
        stats.put(
                "serf",
                sorted(Map.of(
                        "members", members.size(),
                        "failed", Collections.frequency(members, KnownServer.Status.FAILED),
                        "left", Collections.frequency(members, KnownServer.Status.LEFT),
                        "encrypted", gossip.keyring().hasKeys())));
        stats.put(
                "raft",
                sorted(Map.of(
                        "state",
                        log.role(),
                        "term",
                        log.term(),
                        "last_log_index",
                        log.lastIndex(),
                        "commit_index",
                        log.commitIndex(),
                        "applied_index",
                        log.appliedIndex(),
                        "last_snapshot_index",
                        log.snapshotIndex(),
                        "last_contact",
                        log.leads() ? "0" : Durations.format(log.lastContact()),
                        "protocol_version",
                        3,
                        "num_peers",
                        Math.max(0, log.voters().size() - 1))));
    }

    private static Map<String, String> sorted(Map<String, Object> values) {
        Map<String, String> texts = new TreeMap<>();
        values.forEach((name, value) -> texts.put(name, value.toString()));
        return texts;
    }

    private Reply health(Request request) {
        List<String> asked = request.query().getOrDefault("type", List.of());
        Map<String, Health> parts = new TreeMap<>();
        if (asked.isEmpty() ? server != null : asked.contains("server")) {
            parts.put(
                    "server",
                    server == null
                            ? new Health(false, "server not enabled")
                            : health(server.logStatus().leader().isPresent(), "No cluster leader"));
        }
        if (asked.isEmpty() ? node != null : asked.contains("client")) {
            parts.put(
                    "client",
                    node == null
                            ? new Health(false, "client not enabled")
                            : health(!knownServers(node).isEmpty(), "no known servers"));
        }
        return Reply.json(request, parts).withStatus(parts.values().stream().allMatch(Health::ok) ? 200 : 500);
    }

    private static Health health(boolean ok, String otherwise) {
        return new Health(ok, ok ? "ok" : otherwise);
    }
}
