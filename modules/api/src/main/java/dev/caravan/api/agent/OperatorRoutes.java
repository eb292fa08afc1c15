package dev.caravan.api.agent;

import static dev.caravan.api.http.Permission.ANYONE;
import static dev.caravan.api.http.Permission.MANAGEMENT;
import static dev.caravan.api.http.Permission.NODE_READ;
import static dev.caravan.api.http.Permission.OPERATOR_READ;
import static dev.caravan.api.http.Permission.OPERATOR_WRITE;

import dev.caravan.api.http.Reply;
import dev.caravan.api.http.Request;
import dev.caravan.api.http.Route;
import dev.caravan.api.query.Found;
import dev.caravan.api.query.Reads;
import dev.caravan.cluster.LogStatus;
import dev.caravan.model.eval.SchedulerConfiguration;
import dev.caravan.model.view.ClusterBodies;
import dev.caravan.server.Server;
import dev.caravan.server.watch.WatchKey;
import dev.caravan.state.Refusal;
import dev.caravan.state.command.ClusterCommand;
import java.util.List;

/** The servers, the scheduler's settings, and housekeeping. */
public record OperatorRoutes(AgentIdentity agent, Server server, Reads reads) {
    public List<Route> routes() {
        return List.of(
                Route.get("/v1/regions", ANYONE, request -> Reply.json(request, List.of(agent.region()))),
                Route.get("/v1/status/leader", ANYONE, request -> Reply.json(request, leaderAddress())),
                Route.get("/v1/status/peers", ANYONE, request -> Reply.json(request, server.peers())),
                Route.get("/v1/agent/members", NODE_READ, this::members),
                Route.get("/v1/operator/raft/configuration", MANAGEMENT, this::raftConfiguration),
                Route.get(
                        "/v1/operator/scheduler/configuration",
                        OPERATOR_READ,
                        reads.of(WatchKey.Any.SETTINGS, (_, state) -> {
                            SchedulerConfiguration settings = state.settings().scheduler();
                            return Found.of(
                                    settings.modifyIndex(),
                                    new ClusterBodies.SchedulerSettings(settings, settings.modifyIndex()));
                        })),
                Route.put("/v1/operator/scheduler/configuration", OPERATOR_WRITE, this::configureScheduler),
                Route.put("/v1/system/gc", MANAGEMENT, _ -> Reply.empty(200).atIndex(server.collectGarbage())),
                // Summaries are derived by the command that changes what they count, so they are never out of step.
                Route.put(
                        "/v1/system/reconcile/summaries",
                        MANAGEMENT,
                        _ -> Reply.empty(200).atIndex(server.consistentState().index())));
    }

    /** Empty until the leader can answer, so that a client that has seen it may rely on the state. */
    private String leaderAddress() {
        return server.isLeader() ? server.logStatus().self().address() : "";
    }

    private Reply members(Request request) {
        return Reply.json(
                request,
                new ClusterBodies.Members(
                        agent.name(), agent.region(), agent.datacenter(), List.of(agent.asMember(server))));
    }

    private Reply raftConfiguration(Request request) {
        LogStatus log = server.logStatus();
        var self = new ClusterBodies.RaftServer(
                log.self().id(), agent.memberName(), log.self().address(), server.isLeader(), true, "3");
        return Reply.json(request, new ClusterBodies.RaftConfiguration(List.of(self), log.commitIndex()));
    }

    private Reply configureScheduler(Request request) {
        SchedulerConfiguration asked =
                request.json(SchedulerConfiguration.class).withDefaults();
        try {
            long index = server.submit(new ClusterCommand.ConfigureScheduler(asked, request.number("cas")))
                    .state()
                    .index();
            return Reply.json(request, new ClusterBodies.SchedulerUpdated(true, index))
                    .atIndex(index);
        } catch (Refusal refusal) {
            if (refusal.kind() != Refusal.Kind.CONFLICT) throw refusal;
            return Reply.json(
                    request,
                    new ClusterBodies.SchedulerUpdated(false, server.state().index()));
        }
    }
}
