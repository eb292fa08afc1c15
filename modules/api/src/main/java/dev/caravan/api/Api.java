package dev.caravan.api;

import static java.util.Objects.requireNonNull;

import dev.caravan.acl.AclSettings;
import dev.caravan.acl.Authenticator;
import dev.caravan.api.acl.AclRoutes;
import dev.caravan.api.acl.RemoteTokens;
import dev.caravan.api.agent.AgentIdentity;
import dev.caravan.api.agent.AgentRoutes;
import dev.caravan.api.agent.OperatorRoutes;
import dev.caravan.api.alloc.AllocationRoutes;
import dev.caravan.api.client.ClientRoutes;
import dev.caravan.api.client.NodeFinder;
import dev.caravan.api.cluster.Forwarding;
import dev.caravan.api.cluster.MemberRoutes;
import dev.caravan.api.cluster.RaftRoutes;
import dev.caravan.api.deployment.DeploymentRoutes;
import dev.caravan.api.eval.EvaluationRoutes;
import dev.caravan.api.event.EventRoutes;
import dev.caravan.api.http.Reply;
import dev.caravan.api.http.Request;
import dev.caravan.api.http.Route;
import dev.caravan.api.http.Router;
import dev.caravan.api.http.Tunnel;
import dev.caravan.api.identity.IdentityRoutes;
import dev.caravan.api.job.JobFileRoutes;
import dev.caravan.api.job.JobPlacementRoutes;
import dev.caravan.api.job.JobReadRoutes;
import dev.caravan.api.job.JobStatusRoutes;
import dev.caravan.api.job.JobWriteRoutes;
import dev.caravan.api.job.OutcomeRoutes;
import dev.caravan.api.job.ScalingRoutes;
import dev.caravan.api.keyring.KeyringRoutes;
import dev.caravan.api.monitor.AgentFinder;
import dev.caravan.api.monitor.Inspection;
import dev.caravan.api.monitor.RequestTimes;
import dev.caravan.api.monitor.SchedulerRoutes;
import dev.caravan.api.namespace.NamespaceRoutes;
import dev.caravan.api.node.NodePoolRoutes;
import dev.caravan.api.node.NodeRoutes;
import dev.caravan.api.query.Reads;
import dev.caravan.api.quota.QuotaRoutes;
import dev.caravan.api.search.SearchRoutes;
import dev.caravan.api.service.ServiceRoutes;
import dev.caravan.api.ui.ListRoutes;
import dev.caravan.api.ui.PageRoutes;
import dev.caravan.api.ui.SessionRoutes;
import dev.caravan.api.ui.UiSettings;
import dev.caravan.api.variable.VariableRoutes;
import dev.caravan.api.volume.ClaimRoutes;
import dev.caravan.api.volume.NodeVolumeCalls;
import dev.caravan.api.volume.VolumeRoutes;
import dev.caravan.node.LocalNode;
import dev.caravan.server.Server;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The routes of one agent, put together from the parts that it has. */
public final class Api {
    /** The first segments after /v1 of Nomad's routes that Caravan does not serve yet. */
    private static final Set<String> NOT_BUILT =
            Set.of("operator", "plugin", "plugins", "volume", "volumes", "agent", "client");

    private Api() {}

    /** What the agent answers over HTTP. An agent with no server hands on whatever it cannot answer itself. */
    public static Router of(
            AgentIdentity agent,
            Inspection inspection,
            @Nullable Server server,
            @Nullable LocalNode node,
            AclSettings acl,
            UiSettings ui) {
        Authenticator authenticator = server != null ? server.acls() : RemoteTokens.cached(requireNonNull(node), acl);
        List<Route> routes = new ArrayList<>(new AgentRoutes(agent, server, node).routes());
        routes.addAll(new NodeFinder(server, node).routes());
        routes.addAll(new AgentFinder(server, node).routes(inspection));
        routes.add(inspection.metricsRoute());
        routes.addAll(new PageRoutes(ui, agent.region()).routes());
        routes.addAll(new SchedulerRoutes(agent.name() + "." + agent.region(), server, Instant.now()).routes());
        if (server == null) {
            LocalNode client = requireNonNull(node);
            return new Router(
                    routes,
                    authenticator,
                    request -> Tunnel.forward(request, client.servers().open(Tunnel.TO_SERVER)));
        }
        Forwarding forwarding = new Forwarding(server);
        routes.addAll(new MemberRoutes(agent, server).routes());
        new EventRoutes(server).routes().forEach(route -> routes.add(route.around(forwarding::inRegion)));
        serverRoutes(server)
                .forEach(route -> routes.add(
                        RequestTimes.timed(route, server.controls().meters()).around(forwarding::atLeaderUnlessStale)));
        return new Router(routes, authenticator, Api::unknown);
    }

    /** What a node answers when its server asks. It never hands anything on, so no request can go round in circles. */
    public static Router ofNode(LocalNode node, Inspection inspection) {
        List<Route> routes = new ArrayList<>(new ClientRoutes(() -> node, new NodeFinder(null, node)).routes());
        routes.addAll(NodeVolumeCalls.answeredBy(node));
        routes.addAll(inspection.addressedRoutes());
        // The server has checked the token, and goes on checking it while a stream lasts.
        return new Router(routes, Authenticator.OPEN, Api::unknown);
    }

    private static Stream<Route> serverRoutes(Server server) {
        Reads reads = new Reads(server);
        return Stream.of(
                        new JobReadRoutes(reads).routes(),
                        new OutcomeRoutes(reads).routes(),
                        new JobWriteRoutes(server).routes(),
                        new JobFileRoutes(server).routes(),
                        new JobPlacementRoutes(server, reads).routes(),
                        new JobStatusRoutes(reads).routes(),
                        new ScalingRoutes(server, reads).routes(),
                        new AllocationRoutes(server, reads).routes(),
                        new EvaluationRoutes(server, reads).routes(),
                        new DeploymentRoutes(server, reads).routes(),
                        new NodeRoutes(server, reads).routes(),
                        new NodePoolRoutes(server, reads).routes(),
                        new NamespaceRoutes(server, reads).routes(),
                        new QuotaRoutes(server, reads).routes(),
                        new ServiceRoutes(server, reads).routes(),
                        new VariableRoutes(server, reads).routes(),
                        new VolumeRoutes(server, reads).routes(),
                        new ClaimRoutes(server, reads).routes(),
                        new SearchRoutes(reads, server.settings().search()).routes(),
                        new KeyringRoutes(server, reads).routes(),
                        new IdentityRoutes(server, reads).routes(),
                        new AclRoutes(server, reads).routes(),
                        new RaftRoutes(server, reads).routes(),
                        new ListRoutes(reads).routes(),
                        new SessionRoutes(server, reads).routes(),
                        new OperatorRoutes(server, reads).routes())
                .flatMap(List::stream);
    }

    private static Reply unknown(Request request) {
        String path = "/" + String.join("/", request.path());
        String area = request.path().size() > 1 && path.startsWith("/v1/")
                ? request.path().get(1)
                : "";

        if (NOT_BUILT.contains(area)) return Reply.text(501, "Caravan does not serve " + path + " yet");
        return Reply.text(404, "no such route: " + path);
    }
}
