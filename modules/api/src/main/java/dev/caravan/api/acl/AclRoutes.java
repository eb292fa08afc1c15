package dev.caravan.api.acl;

import dev.caravan.api.http.Reply;
import dev.caravan.api.http.Request;
import dev.caravan.api.http.Route;
import dev.caravan.api.query.Reads;
import dev.caravan.model.acl.AclToken;
import dev.caravan.server.Server;
import dev.caravan.state.Applied;
import java.util.List;
import java.util.stream.Stream;

/** Everything under {@code /v1/acl}. */
public record AclRoutes(Server server, Reads reads) {
    public List<Route> routes() {
        var policies = new PolicyRoutes(server, reads);
        var tokens = new TokenRoutes(server, reads);
        var methods = new AuthMethodRoutes(server, reads);
        var logins = new LoginRoutes(server);
        return Stream.of(
                        policies.reading(),
                        policies.writing(),
                        tokens.local(),
                        tokens.writing(),
                        methods.reading(),
                        methods.writing(),
                        logins.routes(),
                        List.of(tokens.bootstrap(), RemoteTokens.answer()))
                .flatMap(List::stream)
                .map(route ->
                        server.acls().areOn() ? route : route.around(_ -> _ -> Reply.text(400, "ACL support disabled")))
                .toList();
    }

    static Reply done(Applied applied) {
        return Reply.empty(200).atIndex(applied.state().index());
    }

    static Reply reply(Request request, AclToken token) {
        return Reply.json(request, token).atIndex(token.modifyIndex());
    }
}
