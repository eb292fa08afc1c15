package dev.caravan.api.acl;

import static dev.caravan.api.http.Permission.ANYONE;

import dev.caravan.api.http.HttpError;
import dev.caravan.api.http.Reply;
import dev.caravan.api.http.Request;
import dev.caravan.api.http.Route;
import dev.caravan.model.acl.AuthMethod;
import dev.caravan.model.view.AclBodies;
import dev.caravan.server.Server;
import dev.caravan.server.login.LoginFailure;
import dev.caravan.server.login.Logins;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Logging in. */
final class LoginRoutes {
    @FunctionalInterface
    private interface Step {
        Object take(Logins logins, Request request) throws LoginFailure, IOException;
    }

    private final Server server;
    private @Nullable Logins logins;

    LoginRoutes(Server server) {
        this.server = server;
    }

    List<Route> routes() {
        return List.of(
                step("/v1/acl/login", (logins, request) -> logins.withJwt(request.json(AclBodies.Login.class))),
                step(
                        "/v1/acl/oidc/auth-url",
                        (logins, request) ->
                                new AclBodies.AuthUrl(logins.beginOidc(request.json(AclBodies.OidcLogin.class)))),
                step(
                        "/v1/acl/oidc/complete-auth",
                        (logins, request) -> logins.completeOidc(request.json(AclBodies.OidcLogin.class))));
    }

    boolean makesGlobalToken(Request request) {
        return server.state()
                .acl()
                .authMethods()
                .find(request.json(AclBodies.Login.class).authMethodName())
                .filter(AuthMethod::makesGlobalTokens)
                .isPresent();
    }

    private Route step(String path, Step step) {
        return Route.put(path, ANYONE, request -> {
            try {
                return Reply.json(request, step.take(logins(), request))
                        .atIndex(server.state().index());
            } catch (LoginFailure e) {
                throw new HttpError(e instanceof LoginFailure.BadToken ? 401 : 400, "cannot log in: " + e.getMessage());
            }
        });
    }

    /** Made on first use, which keeps its libraries out of the agent's start. */
    private synchronized Logins logins() {
        if (logins == null) logins = new Logins(server);
        return logins;
    }
}
