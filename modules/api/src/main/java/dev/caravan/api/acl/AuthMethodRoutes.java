package dev.caravan.api.acl;

import static dev.caravan.api.http.Permission.ANYONE;
import static dev.caravan.api.http.Permission.MANAGEMENT;

import dev.caravan.api.http.Reply;
import dev.caravan.api.http.Request;
import dev.caravan.api.http.Route;
import dev.caravan.api.query.Found;
import dev.caravan.api.query.Listing;
import dev.caravan.api.query.Reads;
import dev.caravan.model.acl.AuthMethod;
import dev.caravan.model.acl.BindingRule;
import dev.caravan.model.view.AclBodies;
import dev.caravan.server.Server;
import dev.caravan.server.login.AuthMethods;
import dev.caravan.server.watch.WatchKey;
import dev.caravan.state.command.AclCommand;
import java.util.List;

/** Auth methods and their binding rules. Anyone may list the methods, in order to log in by one. */
record AuthMethodRoutes(Server server, Reads reads) {
    List<Route> reading() {
        return List.of(
                Route.get(
                        "/v1/acl/auth-methods",
                        ANYONE,
                        reads.of(
                                WatchKey.Any.ACLS,
                                (request, state) -> Listing.byName(
                                                request, state.acl().authMethods(), AuthMethod::name)
                                        .page(
                                                state.acl().authMethods().index(),
                                                AclBodies.AuthMethodStub::of,
                                                AclBodies.AuthMethodStub::of))),
                Route.get(
                        "/v1/acl/auth-method/:name",
                        MANAGEMENT,
                        reads.of(
                                WatchKey.Any.ACLS,
                                (request, state) -> Found.row(
                                        state.acl().authMethods(),
                                        request.variable("name"),
                                        "ACL auth-method",
                                        AuthMethod::modifyIndex,
                                        AuthMethod::redacted))),
                Route.get(
                        "/v1/acl/binding-rules",
                        MANAGEMENT,
                        reads.of(
                                WatchKey.Any.ACLS,
                                (request, state) -> Listing.byName(
                                                request, state.acl().bindingRules(), BindingRule::id)
                                        .page(state.acl().bindingRules().index(), rule -> rule, rule -> rule))),
                Route.get(
                        "/v1/acl/binding-rule/:id",
                        MANAGEMENT,
                        reads.of(
                                WatchKey.Any.ACLS,
                                (request, state) -> Found.row(
                                        state.acl().bindingRules(),
                                        request.variable("id"),
                                        "ACL binding rule",
                                        BindingRule::modifyIndex,
                                        rule -> rule))));
    }

    List<Route> writing() {
        return List.of(
                Route.put("/v1/acl/auth-method", MANAGEMENT, this::putMethod),
                Route.put("/v1/acl/auth-method/:name", MANAGEMENT, this::putMethod),
                Route.delete(
                        "/v1/acl/auth-method/:name",
                        MANAGEMENT,
                        request ->
                                Reply.done(server.submit(new AclCommand.DeleteAuthMethod(request.variable("name"))))),
                Route.put("/v1/acl/binding-rule", MANAGEMENT, this::putRule),
                Route.put("/v1/acl/binding-rule/:id", MANAGEMENT, this::putRule),
                Route.delete(
                        "/v1/acl/binding-rule/:id",
                        MANAGEMENT,
                        request ->
                                Reply.done(server.submit(new AclCommand.DeleteBindingRule(request.variable("id"))))));
    }

    private Reply putMethod(Request request) {
        AuthMethod method = request.json(AuthMethod.class);
        request.requireMatch("name", method.name());
        AuthMethod saved = new AuthMethods(server).put(method);
        return Reply.json(request, saved.redacted()).atIndex(saved.modifyIndex());
    }

    private Reply putRule(Request request) {
        BindingRule rule = request.json(BindingRule.class);
        request.requireMatch("id", rule.id());
        BindingRule saved = new AuthMethods(server).put(rule);
        return Reply.json(request, saved).atIndex(saved.modifyIndex());
    }
}
