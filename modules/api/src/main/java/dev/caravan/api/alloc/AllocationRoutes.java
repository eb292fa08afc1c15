package dev.caravan.api.alloc;

import static dev.caravan.acl.Capability.ALLOC_LIFECYCLE;
import static dev.caravan.acl.Capability.READ_JOB;

import dev.caravan.api.http.Permission;
import dev.caravan.api.http.Reply;
import dev.caravan.api.http.Request;
import dev.caravan.api.http.Route;
import dev.caravan.api.query.Found;
import dev.caravan.api.query.Listing;
import dev.caravan.api.query.Reads;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.view.AllocationStub;
import dev.caravan.model.view.AllocationView;
import dev.caravan.model.view.ClusterBodies;
import dev.caravan.model.view.JobView;
import dev.caravan.model.view.ResourcesView;
import dev.caravan.server.Server;
import dev.caravan.server.watch.WatchKey;
import dev.caravan.state.Applied;
import dev.caravan.state.State;
import dev.caravan.state.command.AllocationCommand;
import java.util.List;
import java.util.Map;

/** Listing, reading and stopping allocations. */
public record AllocationRoutes(Server server, Reads reads) {
    public List<Route> routes() {
        return List.of(
                Route.get(
                        "/v1/allocations",
                        Permission.listing(READ_JOB),
                        reads.of(WatchKey.Any.ALLOCATIONS, AllocationRoutes::list)),
                Route.get(
                        "/v1/allocation/:id",
                        reads.onAllocation(READ_JOB),
                        reads.ofId(
                                "alloc",
                                (request, state) -> Found.row(
                                        state.allocations(),
                                        request.id("alloc"),
                                        "alloc",
                                        Allocation::modifyIndex,
                                        each -> whole(state, each)))),
                Route.put("/v1/allocation/:id/stop", reads.onAllocation(ALLOC_LIFECYCLE), this::stop));
    }

    public static AllocationView whole(State state, Allocation allocation) {
        return AllocationView.of(
                allocation, JobView.of(allocation.spec(), state.jobs().get(allocation.jobKey())));
    }

    private static Found list(Request request, State state) {
        boolean withResources = request.flag("resources", false);
        boolean withTaskStates = request.flag("task_states", true);
        return Listing.byAge(
                        request,
                        state.allocations(),
                        state::allocationsByAge,
                        each -> each.origin().createIndex(),
                        Allocation::id)
                .where(allocation -> request.covers(allocation.job().namespace()))
                .page(state.allocations().index(), allocation -> whole(state, allocation), allocation -> {
                    AllocationStub stub = AllocationStub.of(allocation);
                    if (withResources) stub = stub.withAllocatedResources(ResourcesView.of(allocation));
                    return withTaskStates ? stub : stub.withTaskStates(Map.of());
                });
    }

    private Reply stop(Request request) {
        Applied applied = server.submit(
                new AllocationCommand.StopAllocation(request.id("alloc"), request.flag("no_shutdown_delay", false)));
        long index = applied.state().index();
        return Reply.json(request, new ClusterBodies.AllocationStopped(applied.evaluation(), index))
                .atIndex(index);
    }
}
