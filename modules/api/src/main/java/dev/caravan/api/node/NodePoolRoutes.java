package dev.caravan.api.node;

import static dev.caravan.acl.Capability.LIST_JOBS;
import static dev.caravan.api.http.Permission.ANY_CALLER;
import static dev.caravan.api.http.Permission.NODE_READ;
import static dev.caravan.api.http.Permission.showing;

import dev.caravan.acl.PoolRight;
import dev.caravan.api.acl.Authority;
import dev.caravan.api.http.Permission;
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
        Permission read = onPool(PoolRight.READ);
        Authority authority = new Authority(server);
        return List.of(
                Route.get(
                        "/v1/node/pools",
                        ANY_CALLER,
                        reads.of(
                                WatchKey.Any.NODE_POOLS,
                                (request, state) -> Listing.byName(request, state.nodePools(), NodePool::name)
                                        .where(pool -> request.acl().allowsPool(pool.name(), PoolRight.READ))
                                        .page(state.nodePools().index(), pool -> pool, pool -> pool))),
                authority.over(Route.put("/v1/node/pools", NodePoolRoutes::mayWrite, this::put)),
                Route.get(
                        "/v1/node/pool/:name",
                        read,
                        reads.of(
                                WatchKey.Any.NODE_POOLS,
                                (request, state) -> Found.row(
                                        state.nodePools(),
                                        request.variable("name"),
                                        WHAT,
                                        NodePool::modifyIndex,
                                        pool -> pool))),
                authority.over(Route.put("/v1/node/pool/:name", NodePoolRoutes::mayWrite, this::put)),
                authority.over(Route.delete(
                        "/v1/node/pool/:name",
                        onPool(PoolRight.DELETE),
                        request -> Reply.done(
                                server.submit(new ClusterCommand.DeleteNodePool(request.variable("name")))))),
                Route.get(
                        "/v1/node/pool/:name/nodes",
                        read.and(NODE_READ),
                        reads.of(
                                WatchKey.Any.NODES,
                                (request, state) -> NodeRoutes.list(request, state, existing(request, state)))),
                Route.get(
                        "/v1/node/pool/:name/jobs",
                        showing(read, LIST_JOBS),
                        reads.of(WatchKey.Any.JOBS, (request, state) -> {
                            String pool = existing(request, state);
                            return JobReadRoutes.list(
                                    request,
                                    state,
                                    stored -> stored.job().nodePool().equals(pool));
                        })));
    }

    private static Permission onPool(PoolRight right) {
        return request -> request.acl().allowsPool(request.variable("name"), right);
    }

    private static boolean mayWrite(Request request) {
        return request.acl().allowsPool(request.json(NodePool.class).name(), PoolRight.WRITE);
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
        return Reply.done(server.submit(new ClusterCommand.PutNodePool(pool)));
    }
}
