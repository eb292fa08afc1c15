package dev.caravan.api.namespace;

import static dev.caravan.api.http.Permission.ANY_CALLER;
import static dev.caravan.api.http.Permission.MANAGEMENT;

import dev.caravan.api.acl.Authority;
import dev.caravan.api.http.Reply;
import dev.caravan.api.http.Request;
import dev.caravan.api.http.Route;
import dev.caravan.api.query.Found;
import dev.caravan.api.query.Listing;
import dev.caravan.api.query.Reads;
import dev.caravan.model.namespace.Namespace;
import dev.caravan.server.Server;
import dev.caravan.server.watch.WatchKey;
import dev.caravan.state.command.ClusterCommand;
import java.util.List;

/** Managing namespaces. */
public record NamespaceRoutes(Server server, Reads reads) {
    public List<Route> routes() {
        Authority authority = new Authority(server);
        return List.of(
                Route.get(
                        "/v1/namespaces",
                        ANY_CALLER,
                        reads.of(
                                WatchKey.Any.NAMESPACES,
                                (request, state) -> Listing.byName(request, state.namespaces(), Namespace::name)
                                        .where(each -> request.acl().seesNamespace(each.name()))
                                        .page(state.namespaces().index(), each -> each, each -> each))),
                authority.over(Route.put("/v1/namespace", MANAGEMENT, this::put)),
                Route.get(
                        "/v1/namespace/:name",
                        request -> request.acl().seesNamespace(request.variable("name")),
                        reads.of(
                                WatchKey.Any.NAMESPACES,
                                (request, state) -> Found.row(
                                        state.namespaces(),
                                        request.variable("name"),
                                        "Namespace",
                                        Namespace::modifyIndex,
                                        each -> each))),
                authority.over(Route.put("/v1/namespace/:name", MANAGEMENT, this::put)),
                authority.over(Route.delete(
                        "/v1/namespace/:name",
                        MANAGEMENT,
                        request -> Reply.done(
                                server.submit(new ClusterCommand.DeleteNamespace(request.variable("name")))))));
    }

    private Reply put(Request request) {
        Namespace namespace = request.json(Namespace.class);
        request.requireMatch("name", namespace.name());
        return Reply.done(server.submit(new ClusterCommand.PutNamespace(namespace)));
    }
}
