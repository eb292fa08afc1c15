package dev.caravan.api.acl;

import dev.caravan.api.http.Reply;
import dev.caravan.api.http.Request;
import dev.caravan.api.http.Route;
import dev.caravan.api.query.Reads;
import dev.caravan.model.acl.AclToken;
import dev.caravan.server.Server;
import java.util.List;
import java.util.stream.Stream;

/** Everything under {@code /v1/acl}. */
public record AclRoutes(Server server, Reads reads) {
    public List<Route> routes() {
        var policies = new PolicyRoutes(server, reads);
        var tokens = new TokenRoutes(server, reads);
        var methods = new AuthMethodRoutes(server, reads);
        var logins = new LoginRoutes(server);
        Authority authority = new Authority(server);
        return Stream.of(
                        Stream.of(policies.reading(), tokens.local(), methods.reading(), List.of(RemoteTokens.answer()))
                                .flatMap(List::stream),
                        Stream.of(policies.writing(), methods.writing(), List.of(tokens.bootstrap()))
                                .flatMap(List::stream)
                                .map(authority::over),
                        tokens.writing().stream().map(route -> authority.over(route, tokens::isAboutGlobalToken)),
                        logins.routes().stream().map(route -> authority.over(route, logins::makesGlobalToken)))
                .flatMap(routes -> routes)
                .map(route -> server.acls().areOn() ? route : route.around(_ -> AclRoutes::disabled))
                .toList();
    }

    /** Clients ask for their own token to find out whether ACLs are on. */
    private static Reply disabled(Request request) {
        if (!request.path().equals(List.of("v1", "acl", "token", "self")))
            return Reply.text(400, "ACL support disabled");
        return Reply.json(
                request, AclToken.named("ACLs disabled token", AclToken.CLIENT).withAccessorId("acls-disabled"));
    }

    static Reply reply(Request request, AclToken token) {
        return Reply.json(request, token).atIndex(token.modifyIndex());
    }
}
