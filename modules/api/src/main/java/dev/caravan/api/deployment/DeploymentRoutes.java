package dev.caravan.api.deployment;

import static dev.caravan.acl.Capability.FAIL_DEPLOYMENT;
import static dev.caravan.acl.Capability.PAUSE_DEPLOYMENT;
import static dev.caravan.acl.Capability.PROMOTE_DEPLOYMENT;
import static dev.caravan.acl.Capability.READ_JOB;
import static dev.caravan.acl.Capability.SET_ALLOC_HEALTH_DEPLOYMENT;
import static dev.caravan.acl.Capability.SUBMIT_JOB;
import static dev.caravan.acl.Capability.UNBLOCK_DEPLOYMENT;
import static java.util.Objects.requireNonNull;

import dev.caravan.acl.Capability;
import dev.caravan.api.http.HttpError;
import dev.caravan.api.http.Permission;
import dev.caravan.api.http.Reply;
import dev.caravan.api.http.Request;
import dev.caravan.api.http.Route;
import dev.caravan.api.query.Found;
import dev.caravan.api.query.Listing;
import dev.caravan.api.query.Reads;
import dev.caravan.model.Id;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.deployment.Deployment;
import dev.caravan.model.deployment.DeploymentGroup;
import dev.caravan.model.version.JobVersion;
import dev.caravan.model.view.AllocationStub;
import dev.caravan.model.view.DeploymentBodies;
import dev.caravan.server.Server;
import dev.caravan.server.watch.WatchKey;
import dev.caravan.state.Applied;
import dev.caravan.state.Refusal;
import dev.caravan.state.State;
import dev.caravan.state.command.DeploymentCommand;
import java.util.List;

/** Reading and steering deployments. */
public record DeploymentRoutes(Server server, Reads reads) {
    private static final String WHAT = "deployment";

    public List<Route> routes() {
        return List.of(
                Route.get(
                        "/v1/deployments",
                        Permission.listing(READ_JOB),
                        reads.of(WatchKey.Any.DEPLOYMENTS, DeploymentRoutes::list)),
                Route.get(
                        "/v1/deployment/:id",
                        onDeployment(READ_JOB),
                        reads.ofId(
                                WHAT,
                                (request, state) -> Found.row(
                                        state.deployments(),
                                        request.id(WHAT),
                                        WHAT,
                                        Deployment::modifyIndex,
                                        each -> each))),
                Route.get(
                        "/v1/deployment/allocations/:id",
                        onDeployment(READ_JOB),
                        reads.ofId(
                                WHAT,
                                (request, state) -> Found.rows(
                                        state.allocations(),
                                        state.deployments()
                                                .find(request.id(WHAT))
                                                .map(state::allocationsIn)
                                                .orElse(List.of()),
                                        Allocation::modifyIndex,
                                        AllocationStub::of))),
                Route.put(
                        "/v1/deployment/pause/:id",
                        onDeployment(SUBMIT_JOB, PAUSE_DEPLOYMENT),
                        request -> steer(
                                request,
                                new DeploymentCommand.PauseDeployment(
                                        request.id(WHAT),
                                        request.json(DeploymentBodies.Pause.class)
                                                .pause()))),
                Route.put("/v1/deployment/promote/:id", onDeployment(SUBMIT_JOB, PROMOTE_DEPLOYMENT), this::promote),
                Route.put("/v1/deployment/fail/:id", onDeployment(SUBMIT_JOB, FAIL_DEPLOYMENT), this::fail),
                Route.put(
                        "/v1/deployment/allocation-health/:id",
                        onDeployment(SUBMIT_JOB, SET_ALLOC_HEALTH_DEPLOYMENT),
                        request -> {
                            DeploymentBodies.Health body = request.json(DeploymentBodies.Health.class);
                            return steer(
                                    request,
                                    new DeploymentCommand.SetAllocationHealth(
                                            request.id(WHAT),
                                            body.healthyAllocationIds(),
                                            body.unhealthyAllocationIds()));
                        }),
                Route.put("/v1/deployment/unblock/:id", onDeployment(SUBMIT_JOB, UNBLOCK_DEPLOYMENT), _ -> {
                    throw HttpError.badRequest(
                            "only a multiregion deployment can be blocked, and Caravan has none yet");
                }));
    }

    private Permission onDeployment(Capability... anyOf) {
        return reads.onRow(State::deployments, Deployment::namespace, anyOf);
    }

    private static Found list(Request request, State state) {
        return Listing.sorted(
                        () -> Listing.withIdPrefix(state.deployments(), request.param("prefix"))
                                .filter(deployment -> request.covers(deployment.namespace())),
                        deployment -> Listing.ageToken(deployment.createIndex(), deployment.id()),
                        request.flag("reverse", false))
                .page(state.deployments().index(), each -> each, each -> each);
    }

    private Reply promote(Request request) {
        DeploymentBodies.Promote body = request.json(DeploymentBodies.Promote.class);
        if (!body.all() && body.groups().isEmpty())
            throw HttpError.badRequest("name the Groups to promote, or set All");
        return steer(
                request,
                new DeploymentCommand.PromoteDeployment(request.id(WHAT), body.all() ? List.of() : body.groups()));
    }

    private Reply fail(Request request) {
        Deployment deployment =
                reads.state(request).deployments().find(request.id(WHAT)).orElseThrow(() -> Refusal.notFound(WHAT));
        boolean revert = deployment.taskGroups().values().stream().anyMatch(DeploymentGroup::autoRevert);
        return steer(
                request, new DeploymentCommand.FailDeployment(deployment.id(), "Deployment marked as failed", revert));
    }

    private Reply steer(Request request, DeploymentCommand command) {
        Applied applied = server.submit(command);
        long index = applied.state().index();
        Long revertedTo = applied.changes().jobs().stream()
                .filter(change -> change.latest().spec().jobModifyIndex() == index)
                .flatMap(change -> requireNonNull(change.before()).versions().stream())
                .filter(JobVersion::stable)
                .map(version -> version.spec().version())
                .findFirst()
                .orElse(null);
        Id evaluation = applied.evaluation();
        return Reply.json(
                        request,
                        new DeploymentBodies.Updated(
                                evaluation, evaluation == null ? 0 : index, index, revertedTo, index))
                .atIndex(index);
    }
}
