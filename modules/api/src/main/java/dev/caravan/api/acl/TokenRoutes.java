package dev.caravan.api.acl;

import static dev.caravan.api.http.Permission.ANYONE;
import static dev.caravan.api.http.Permission.ANY_CALLER;
import static dev.caravan.api.http.Permission.MANAGEMENT;

import dev.caravan.acl.Principal;
import dev.caravan.api.http.HttpError;
import dev.caravan.api.http.Permission;
import dev.caravan.api.http.Reply;
import dev.caravan.api.http.Request;
import dev.caravan.api.http.Route;
import dev.caravan.api.query.Found;
import dev.caravan.api.query.Listing;
import dev.caravan.api.query.Reads;
import dev.caravan.model.acl.AclToken;
import dev.caravan.model.acl.OneTimeToken;
import dev.caravan.model.view.AclBodies;
import dev.caravan.server.Server;
import dev.caravan.server.acl.Tokens;
import dev.caravan.server.watch.WatchKey;
import dev.caravan.state.State;
import dev.caravan.state.command.AclCommand;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Tokens, and the one-time tokens that stand for them. */
record TokenRoutes(Server server, Reads reads) {
    List<Route> local() {
        Permission ownToken = request -> tokenOf(request)
                .filter(token -> token.accessorId().equals(request.variable("accessor")))
                .isPresent();
        Permission storedToken = request ->
                tokenOf(request).filter(token -> !token.secretId().isEmpty()).isPresent();
        return List.of(
                Route.get("/v1/acl/tokens", MANAGEMENT, reads.of(WatchKey.Any.ACLS, TokenRoutes::list)),
                Route.get("/v1/acl/token/self", ANY_CALLER, reads.of(WatchKey.Any.ACLS, TokenRoutes::self)),
                Route.get(
                        "/v1/acl/token/:accessor",
                        MANAGEMENT.or(ownToken),
                        reads.of(
                                WatchKey.Any.ACLS,
                                (request, state) -> Found.row(
                                        state.acl().tokens(),
                                        request.variable("accessor"),
                                        "ACL token",
                                        AclToken::modifyIndex,
                                        state.acl()::withCurrentRoles))),
                Route.put("/v1/acl/token/onetime", storedToken, request -> {
                    OneTimeToken made =
                            new Tokens(server).createOneTime(tokenOf(request).orElseThrow());
                    return Reply.json(request, new AclBodies.OneTimeTokenMade(made, made.createIndex()))
                            .atIndex(made.createIndex());
                }),
                Route.put("/v1/acl/token/onetime/exchange", ANYONE, request -> {
                    AclToken token = new Tokens(server)
                            .exchange(request.json(AclBodies.Exchange.class).oneTimeSecretId())
                            .orElseThrow(HttpError::permissionDenied);
                    long index = server.state().index();
                    return Reply.json(request, new AclBodies.Exchanged(token, index))
                            .atIndex(index);
                }));
    }

    Route bootstrap() {
        return Route.put(
                "/v1/acl/bootstrap",
                ANYONE,
                request -> AclRoutes.reply(
                        request,
                        new Tokens(server)
                                .bootstrap(
                                        request.json(AclBodies.Bootstrap.class).bootstrapSecret())));
    }

    List<Route> writing() {
        return List.of(
                Route.put("/v1/acl/token", MANAGEMENT, this::put),
                Route.put("/v1/acl/token/:accessor", MANAGEMENT, this::put),
                Route.delete(
                        "/v1/acl/token/:accessor",
                        MANAGEMENT,
                        request -> Reply.done(
                                server.submit(new AclCommand.DeleteTokens(List.of(request.variable("accessor")))))));
    }

    /** Whether one of the {@link #writing} routes is asked about a global token. */
    boolean isAboutGlobalToken(Request request) {
        if (request.method().equals("PUT")) return request.json(AclToken.class).global();
        // One that is unknown here may just not have been replicated yet.
        return server.state()
                .acl()
                .tokens()
                .find(request.variable("accessor"))
                .map(AclToken::global)
                .orElse(true);
    }

    private static Optional<AclToken> tokenOf(Request request) {
        return request.authenticate().map(Principal::token);
    }

    private static Found self(Request request, State state) {
        return tokenOf(request)
                .map(token ->
                        Found.of(Math.max(1, token.modifyIndex()), state.acl().withCurrentRoles(token)))
                .orElse(Found.missing(state.acl().tokens(), "ACL token"));
    }

    /** Oldest first, but by accessor if a prefix or {@code ?global} narrows it. */
    private static Found list(Request request, State state) {
        String prefix = request.param("prefix");
        boolean onlyGlobal = request.flag("global", false);
        Function<AclToken, String> order = prefix.isEmpty() && !onlyGlobal
                ? token -> "%012d.%s".formatted(token.createIndex(), token.accessorId())
                : AclToken::accessorId;
        Function<AclToken, AclToken> shown =
                token -> state.acl().withCurrentRoles(token).withoutSecret();
        return Listing.sorted(state.acl().tokens()::all, order, request.flag("reverse", false))
                .where(token -> token.accessorId().startsWith(prefix) && (token.global() || !onlyGlobal))
                .page(state.acl().tokens().index(), shown, shown);
    }

    private Reply put(Request request) {
        AclToken token = request.json(AclToken.class);
        request.requireMatch("accessor", token.accessorId());
        return AclRoutes.reply(request, new Tokens(server).put(token));
    }
}
