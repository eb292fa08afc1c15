package dev.caravan.api.client;

import dev.caravan.api.http.Handler;
import dev.caravan.api.http.HttpError;
import dev.caravan.api.http.Reply;
import dev.caravan.api.http.Request;
import dev.caravan.api.http.Route;
import dev.caravan.model.Id;
import dev.caravan.model.view.NodeBodies;
import dev.caravan.node.LocalNode;
import dev.caravan.node.allocation.LocalAllocation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** What a node answers about itself and its allocations. In every path, {@code :id} is an allocation's. */
public record ClientRoutes(Supplier<LocalNode> node) {
    public List<Route> routes() {
        List<Route> routes = new ArrayList<>(new FileRoutes(this::allocation).routes());
        routes.addAll(new ExecRoutes(this::allocation).routes());
        routes.addAll(new DiskRoutes(this::allocation).routes());
        Handler checks = request -> Reply.json(request, allocation(request).checks());
        Handler collectAll = _ -> {
            node.get().collectAll();
            return Reply.empty(200);
        };
        routes.addAll(List.of(
                Route.get(
                        "/v1/client/stats",
                        request -> Reply.json(request, node.get().hostStats())),
                Route.get("/v1/client/gc", collectAll),
                Route.put("/v1/client/gc", collectAll),
                Route.get(
                        "/v1/client/metadata",
                        request -> Reply.json(request, node.get().metadata())),
                Route.put(
                        "/v1/client/metadata",
                        request -> Reply.json(
                                request,
                                node.get()
                                        .applyMetadata(request.json(NodeBodies.MetaChange.class)
                                                .meta()))),
                Route.get("/v1/allocation/:id/checks", checks),
                Route.get("/v1/client/allocation/:id/checks", checks),
                Route.get(
                        "/v1/client/allocation/:id/stats",
                        request -> Reply.json(request, allocation(request).stats(request.param("task")))),
                Route.get("/v1/client/allocation/:id/gc", this::collect),
                Route.put("/v1/client/allocation/:id/gc", this::collect),
                Route.put("/v1/client/allocation/:id/restart", this::restart),
                Route.put("/v1/client/allocation/:id/signal", this::signal)));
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
        return node.get().allocation(id).orElseThrow(() -> new HttpError(404, "Unknown allocation \"" + id + "\""));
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
