package dev.caravan.api.cluster;

import dev.caravan.acl.ClusterRight;
import dev.caravan.api.http.HttpError;
import dev.caravan.api.http.Permission;
import dev.caravan.api.http.Reply;
import dev.caravan.api.http.Request;
import dev.caravan.api.http.Route;
import dev.caravan.api.query.Reads;
import dev.caravan.cluster.LogStatus;
import dev.caravan.cluster.Member;
import dev.caravan.model.Digest;
import dev.caravan.model.cluster.AutopilotConfiguration;
import dev.caravan.model.cluster.AutopilotHealth;
import dev.caravan.model.view.ClusterBodies;
import dev.caravan.model.view.ServerBodies;
import dev.caravan.server.Server;
import dev.caravan.state.Refusal;
import dev.caravan.state.State;
import dev.caravan.state.command.ClusterCommand;
import java.io.IOException;
import java.util.Base64;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The region's servers as its log knows them: who leads and votes, autopilot, and snapshots. */
public record RaftRoutes(Server server, Reads reads) {
    public List<Route> routes() {
        return List.of(
                Route.get("/v1/status/leader", Permission.ANYONE, this::leader),
                Route.get("/v1/status/peers", Permission.ANYONE, request -> Reply.json(request, server.peers())),
                Route.get("/v1/operator/raft/configuration", Permission.MANAGEMENT, this::configuration),
                Route.delete("/v1/operator/raft/peer", Permission.MANAGEMENT, this::removePeer),
                Route.put("/v1/operator/raft/transfer-leadership", Permission.MANAGEMENT, this::transferLeadership),
                Route.get("/v1/operator/autopilot/configuration", Permission.OPERATOR_READ, this::autopilot),
                Route.put("/v1/operator/autopilot/configuration", Permission.OPERATOR_WRITE, this::configureAutopilot),
                Route.get("/v1/operator/autopilot/health", Permission.OPERATOR_READ, this::health),
                Route.get("/v1/operator/snapshot", Permission.of(ClusterRight.SNAPSHOT_SAVE), this::saveSnapshot),
                Route.put(
                        "/v1/operator/snapshot",
                        Permission.MANAGEMENT,
                        request -> Reply.empty(200)
                                .atIndex(server.backups().restore(request.body().toArray()))));
    }

    private Reply leader(Request request) {
        return Reply.json(
                request, server.logStatus().leader().map(Member::address).orElse(""));
    }

    private Reply configuration(Request request) {
        LogStatus log = server.logStatus();
        Map<String, String> names = new HashMap<>();
        server.cluster()
                .gossip()
                .servers()
                .forEach(known -> names.put(known.about().id(), known.about().name()));
        var servers = log.members().stream()
                .map(member -> new ClusterBodies.RaftServer(
                        member.id(),
                        names.getOrDefault(member.id(), "(unknown)"),
                        member.address(),
                        log.leader().equals(Optional.of(member)),
                        member.voter(),
                        "3"))
                .sorted(Comparator.comparing(ClusterBodies.RaftServer::node))
                .toList();
        return Reply.json(request, new ClusterBodies.RaftConfiguration(servers, log.commitIndex()));
    }

    private Reply removePeer(Request request) throws IOException {
        server.cluster().removePeer(namedMember(request));
        return Reply.empty(200);
    }

    private Reply transferLeadership(Request request) throws IOException {
        Member heir = namedMember(request);
        Member self = server.logStatus().leader().orElseThrow(Server::noLeader);
        if (!heir.equals(self)) server.cluster().transferLeadership(heir);
        return Reply.json(
                request,
                new ServerBodies.Transfer(
                        new ServerBodies.Peer(self.address(), self.id()),
                        new ServerBodies.Peer(heir.address(), heir.id()),
                        heir.equals(self),
                        null));
    }

    private Member namedMember(Request request) {
        if (request.param("id").isEmpty() == request.param("address").isEmpty())
            throw HttpError.badRequest("name the server with either ?id or ?address");
        String kind = request.param("id").isEmpty() ? "address" : "id";
        String named = request.param(kind);
        return server.logStatus().members().stream()
                .filter(member -> named.equals(kind.equals("id") ? member.id() : member.address()))
                .findFirst()
                .orElseThrow(() ->
                        Refusal.invalid("%s \"%s\" was not found in the Raft configuration".formatted(kind, named)));
    }

    private Reply autopilot(Request request) {
        return Reply.json(request, ServerBodies.Autopilot.of(server.autopilotIn(reads.state(request))));
    }

    private Reply configureAutopilot(Request request) {
        AutopilotConfiguration asked;
        try {
            asked = request.json(ServerBodies.Autopilot.class).toConfiguration();
        } catch (IllegalArgumentException e) {
            throw HttpError.badRequest("Invalid autopilot configuration: " + e.getMessage());
        }
        try {
            server.submit(new ClusterCommand.ConfigureAutopilot(asked, request.number("cas")));
            return Reply.json(request, true);
        } catch (Refusal refusal) {
            if (refusal.kind() != Refusal.Kind.CONFLICT) throw refusal;
            return Reply.json(request, false);
        }
    }

    private Reply health(Request request) throws IOException, InterruptedException {
        AutopilotHealth health = server.cluster().health();
        return Reply.json(request, health).withStatus(health.healthy() ? 200 : 429);
    }

    private Reply saveSnapshot(Request request) throws IOException {
        State state = reads.state(request);
        byte[] archive = server.backups().save(state);
        String digest = "sha-256=" + Base64.getEncoder().encodeToString(Digest.sha256(archive));
        return Reply.live("application/x-gzip", out -> out.write(archive))
                .withHeaders(Map.of("Digest", digest))
                .atIndex(state.index());
    }
}
