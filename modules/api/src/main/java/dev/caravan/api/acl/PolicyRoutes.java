package dev.caravan.api.acl;

import static dev.caravan.api.http.Permission.ANY_CALLER;
import static dev.caravan.api.http.Permission.MANAGEMENT;

import dev.caravan.acl.Policy;
import dev.caravan.api.http.Reply;
import dev.caravan.api.http.Request;
import dev.caravan.api.http.Route;
import dev.caravan.api.query.Found;
import dev.caravan.api.query.Listing;
import dev.caravan.api.query.Reads;
import dev.caravan.model.acl.AclPolicy;
import dev.caravan.model.acl.AclRole;
import dev.caravan.model.codec.Inline;
import dev.caravan.model.codec.Json;
import dev.caravan.model.view.AclBodies;
import dev.caravan.server.Server;
import dev.caravan.server.acl.Policies;
import dev.caravan.server.watch.WatchKey;
import dev.caravan.state.State;
import dev.caravan.state.command.AclCommand;
import java.util.List;

/** Policies and roles. A token that does not manage can read just its own. */
record PolicyRoutes(Server server, Reads reads) {
    private record PolicyView(
            @Inline AclPolicy policy, @Json("RulesJSON") Policy parsed) {}

    List<Route> reading() {
        return List.of(
                Route.get("/v1/acl/policies", ANY_CALLER, reads.of(WatchKey.Any.ACLS, PolicyRoutes::policies)),
                Route.get("/v1/acl/policy/self", ANY_CALLER, reads.of(WatchKey.Any.ACLS, PolicyRoutes::policies)),
                Route.get(
                        "/v1/acl/policy/:name",
                        request -> maySeePolicy(request, request.variable("name")),
                        reads.of(
                                WatchKey.Any.ACLS,
                                (request, state) -> Found.row(
                                        state.acl().policies(),
                                        request.variable("name"),
                                        "ACL policy",
                                        AclPolicy::modifyIndex,
                                        policy ->
                                                new PolicyView(policy, Policy.parse(policy.name(), policy.rules()))))),
                Route.get(
                        "/v1/acl/roles",
                        ANY_CALLER,
                        reads.of(
                                WatchKey.Any.ACLS,
                                (request, state) -> Listing.byName(
                                                request, state.acl().roles(), AclRole::id)
                                        .where(role -> maySeeRole(request, role.id()))
                                        .page(state.acl().roles().index(), role -> role, role -> role))),
                Route.get(
                        "/v1/acl/role/:id",
                        request -> maySeeRole(request, request.variable("id")),
                        reads.of(WatchKey.Any.ACLS, (request, state) -> role(state, request.variable("id")))),
                Route.get(
                        "/v1/acl/role/name/:name",
                        request -> maySeeRole(request, idOfNamedRole(request, server.state())),
                        reads.of(WatchKey.Any.ACLS, (request, state) -> role(state, idOfNamedRole(request, state)))));
    }

    List<Route> writing() {
        return List.of(
                Route.put("/v1/acl/policy/:name", MANAGEMENT, request -> {
                    AclPolicy policy = request.json(AclPolicy.class);
                    request.requireMatch("name", policy.name());
                    return Reply.done(new Policies(server).put(policy));
                }),
                Route.delete(
                        "/v1/acl/policy/:name",
                        MANAGEMENT,
                        request -> Reply.done(server.submit(new AclCommand.DeletePolicy(request.variable("name"))))),
                Route.put("/v1/acl/role", MANAGEMENT, this::putRole),
                Route.put("/v1/acl/role/:id", MANAGEMENT, this::putRole),
                Route.delete(
                        "/v1/acl/role/:id",
                        MANAGEMENT,
                        request -> Reply.done(server.submit(new AclCommand.DeleteRole(request.variable("id"))))));
    }

    private static boolean maySeePolicy(Request request, String name) {
        return request.acl().isManagement()
                || request.authenticate()
                        .filter(caller -> caller.hasPolicy(name))
                        .isPresent();
    }

    private static boolean maySeeRole(Request request, String id) {
        return request.acl().isManagement()
                || request.authenticate().filter(caller -> caller.hasRole(id)).isPresent();
    }

    private static Found policies(Request request, State state) {
        return Listing.byName(request, state.acl().policies(), AclPolicy::name)
                .where(policy -> maySeePolicy(request, policy.name()))
                .page(state.acl().policies().index(), policy -> policy, AclBodies.PolicyStub::of);
    }

    private static String idOfNamedRole(Request request, State state) {
        return state.acl().roleNamed(request.variable("name")).map(AclRole::id).orElse("");
    }

    private static Found role(State state, String id) {
        return Found.row(state.acl().roles(), id, "ACL role", AclRole::modifyIndex, role -> role);
    }

    private Reply putRole(Request request) {
        AclRole role = request.json(AclRole.class);
        request.requireMatch("id", role.id());
        AclRole saved = new Policies(server).put(role);
        return Reply.json(request, saved).atIndex(saved.modifyIndex());
    }
}
