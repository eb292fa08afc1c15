package dev.caravan.api.node;

import dev.caravan.api.http.Reply;
import dev.caravan.api.http.Request;
import dev.caravan.api.http.Route;
import dev.caravan.api.job.JobReadRoutes;
import dev.caravan.api.query.Found;
import dev.caravan.api.query.Listing;
import dev.caravan.api.query.Reads;
import dev.caravan.model.node.NodePool;
import dev.caravan.server.Server;
import dev.caravan.server.watch.WatchKey;
import dev.caravan.state.Refusal;
import dev.caravan.state.State;
import dev.caravan.state.command.ClusterCommand;
import java.util.List;

/** Managing node pools, and listing what is in them. */
public record NodePoolRoutes(Server server, Reads reads) {
    private static final String WHAT = "node pool";

    public List<Route> routes() {
        return List.of(
                Route.get(
                        "/v1/node/pools",
                        reads.of(
                                WatchKey.Any.NODE_POOLS,
                                (request, state) -> Listing.byName(request, state.nodePools(), NodePool::name)
                                        .page(state.nodePools().index(), pool -> pool, pool -> pool))),
                Route.put("/v1/node/pools", this::put),
                Route.get(
                        "/v1/node/pool/:name",
                        reads.of(
                                WatchKey.Any.NODE_POOLS,
                                (request, state) -> Found.row(
                                        state.nodePools(),
                                        request.variable("name"),
                                        WHAT,
                                        NodePool::modifyIndex,
                                        pool -> pool))),
                Route.put("/v1/node/pool/:name", this::put),
                Route.delete(
                        "/v1/node/pool/:name",
                        request -> change(new ClusterCommand.DeleteNodePool(request.variable("name")))),
                Route.get(
                        "/v1/node/pool/:name/nodes",
                        reads.of(
                                WatchKey.Any.NODES,
                                (request, state) -> NodeRoutes.list(request, state, existing(request, state)))),
                Route.get("/v1/node/pool/:name/jobs", reads.of(WatchKey.Any.JOBS, (request, state) -> {
                    String pool = existing(request, state);
                    return JobReadRoutes.list(
                            request, state, stored -> stored.job().nodePool().equals(pool));
                })));
    }

    private static String existing(Request request, State state) {
        return state.nodePools()
                .find(request.variable("name"))
                .orElseThrow(() -> Refusal.notFound(WHAT))
                .name();
    }

    private Reply put(Request request) {
        NodePool pool = request.json(NodePool.class);
        request.requireMatch("name", pool.name());
        return change(new ClusterCommand.PutNodePool(pool));
    }

    private Reply change(ClusterCommand command) {
        return Reply.empty(200).atIndex(server.submit(command).state().index());
    }
}
