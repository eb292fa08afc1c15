package dev.caravan.api.client;

import static dev.caravan.acl.Capability.ALLOC_LIFECYCLE;
import static dev.caravan.acl.Capability.GC_ALLOCATION;
import static dev.caravan.acl.Capability.READ_JOB;
import static dev.caravan.acl.Capability.SUBMIT_JOB;
import static dev.caravan.api.http.Permission.NODE_READ;
import static dev.caravan.api.http.Permission.NODE_WRITE;

import dev.caravan.api.http.Handler;
import dev.caravan.api.http.HttpError;
import dev.caravan.api.http.Permission;
import dev.caravan.api.http.Reply;
import dev.caravan.api.http.Request;
import dev.caravan.api.http.Route;
import dev.caravan.model.Id;
import dev.caravan.model.view.IdentityBodies;
import dev.caravan.model.view.NodeBodies;
import dev.caravan.node.LocalNode;
import dev.caravan.node.allocation.LocalAllocation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** What a node answers about itself and its allocations. In every path, {@code :id} is an allocation's. */
public record ClientRoutes(Supplier<LocalNode> node, NodeFinder finder) {
    public List<Route> routes() {
        List<Route> routes = new ArrayList<>(new FileRoutes(this::allocation, finder).routes());
        routes.addAll(new ExecRoutes(this::allocation, finder).routes());
        routes.addAll(new DiskRoutes(this::allocation, finder).routes());
        Handler checks = request -> Reply.json(request, allocation(request).checks());
        Handler collectAll = _ -> {
            node.get().collectAll();
            return Reply.empty(200);
        };
        routes.addAll(List.of(
                Route.get(
                        "/v1/client/stats",
                        NODE_READ,
                        request -> Reply.json(request, node.get().hostStats())),
                Route.get("/v1/client/gc", NODE_WRITE, collectAll),
                Route.put("/v1/client/gc", NODE_WRITE, collectAll),
                Route.get(
                        "/v1/client/metadata",
                        NODE_READ,
                        request -> Reply.json(request, node.get().metadata())),
                Route.put(
                        "/v1/client/metadata",
                        NODE_WRITE,
                        request -> Reply.json(
                                request,
                                node.get()
                                        .applyMetadata(request.json(NodeBodies.MetaChange.class)
                                                .meta()))),
                Route.get(
                        "/v1/client/identity",
                        Permission.NODE_READ,
                        request -> Reply.json(
                                request,
                                new IdentityBodies.NodeClaims(
                                        node.get().identity().claims()))),
                Route.put("/v1/client/identity/renew", Permission.NODE_WRITE, request -> {
                    node.get().identity().renew();
                    return Reply.json(request, Map.of());
                }),
                Route.get("/v1/allocation/:id/checks", finder.onAllocation(READ_JOB), checks),
                Route.get("/v1/client/allocation/:id/checks", finder.onAllocation(READ_JOB), checks),
                Route.get(
                        "/v1/client/allocation/:id/stats",
                        finder.onAllocation(READ_JOB),
                        request -> Reply.json(request, allocation(request).stats(request.param("task")))),
                Route.get(
                        "/v1/client/allocation/:id/gc", finder.onAllocation(SUBMIT_JOB, GC_ALLOCATION), this::collect),
                Route.put(
                        "/v1/client/allocation/:id/gc", finder.onAllocation(SUBMIT_JOB, GC_ALLOCATION), this::collect),
                Route.put("/v1/client/allocation/:id/restart", finder.onAllocation(ALLOC_LIFECYCLE), this::restart),
                Route.put("/v1/client/allocation/:id/signal", finder.onAllocation(ALLOC_LIFECYCLE), this::signal)));
        return routes;
    }

    static boolean isAboutAllocation(Request request) {
        return request.variables().containsKey("id") || request.variables().containsKey("job");
    }

    /** A job's route names its allocation in the query. */
    static Id allocationId(Request request) {
        if (request.variables().containsKey("id")) return request.id("alloc");
        return Id.tryParse(request.param("allocID"))
                .orElseThrow(() -> HttpError.badRequest("allocID must be the whole ID of an allocation"));
    }

    private LocalAllocation allocation(Request request) {
        Id id = allocationId(request);
        return node.get().allocation(id).orElseThrow(() -> unknown(id));
    }

    static HttpError unknown(Id allocation) {
        return new HttpError(404, "Unknown allocation \"" + allocation + "\"");
    }

    private Reply collect(Request request) {
        node.get().collect(request.id("alloc"));
        return Reply.empty(200);
    }

    private Reply restart(Request request) throws InterruptedException {
        NodeBodies.Restart body = request.json(NodeBodies.Restart.class);
        if (body.allTasks() && !body.taskName().isEmpty())
            throw HttpError.badRequest("give either TaskName or AllTasks");
        if (body.allTasks()) {
            allocation(request).restartAll();
        } else {
            allocation(request).restart(body.taskName());
        }
        return Reply.json(request, Map.of());
    }

    private Reply signal(Request request) {
        NodeBodies.Signal body = request.json(NodeBodies.Signal.class);
        allocation(request).signal(body.task(), body.signal());
        return Reply.json(request, Map.of());
    }
}
