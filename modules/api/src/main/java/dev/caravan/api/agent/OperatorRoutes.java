package dev.caravan.api.agent;

import static dev.caravan.api.http.Permission.MANAGEMENT;
import static dev.caravan.api.http.Permission.OPERATOR_READ;
import static dev.caravan.api.http.Permission.OPERATOR_WRITE;

import dev.caravan.api.http.Reply;
import dev.caravan.api.http.Request;
import dev.caravan.api.http.Route;
import dev.caravan.api.query.Found;
import dev.caravan.api.query.Reads;
import dev.caravan.model.admission.VaultIdentities;
import dev.caravan.model.eval.SchedulerConfiguration;
import dev.caravan.model.view.ClusterBodies;
import dev.caravan.model.view.JobStub;
import dev.caravan.model.view.VaultReadiness;
import dev.caravan.server.Server;
import dev.caravan.server.watch.WatchKey;
import dev.caravan.state.Refusal;
import dev.caravan.state.State;
import dev.caravan.state.command.ClusterCommand;
import java.util.List;

/** The scheduler's settings, and housekeeping. */
public record OperatorRoutes(Server server, Reads reads) {
    public List<Route> routes() {
        return List.of(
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
                Route.get("/v1/operator/upgrade-check/vault-workload-identity", OPERATOR_READ, this::checkVault),
                Route.put("/v1/system/gc", MANAGEMENT, _ -> Reply.empty(200).atIndex(server.collectGarbage())),
                // Summaries are derived by the command that changes what they count, so they are never out of step.
                Route.put(
                        "/v1/system/reconcile/summaries",
                        MANAGEMENT,
                        _ -> Reply.empty(200).atIndex(server.consistentState().index())));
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

    private Reply checkVault(Request request) {
        State state = server.consistentState();
        List<JobStub> lacking = state.jobs()
                .all()
                .filter(stored -> stored.job().taskGroups().stream()
                        .flatMap(group -> group.tasks().stream())
                        .anyMatch(VaultIdentities::isLackingIn))
                .map(stored -> JobStub.of(stored, state.summaries().at(stored.key()), false))
                .toList();
        return Reply.json(request, new VaultReadiness(lacking, List.of(), List.of()))
                .atIndex(state.index());
    }
}
