package dev.caravan.server.login;

import static java.util.Objects.requireNonNull;

import dev.caravan.model.acl.AclToken;
import dev.caravan.model.acl.AuthMethod;
import dev.caravan.model.acl.AuthMethodConfig;
import dev.caravan.model.codec.JsonCodec;
import dev.caravan.model.view.AclBodies;
import dev.caravan.server.Server;
import dev.caravan.server.acl.Mistakes;
import dev.caravan.server.acl.Tokens;
import dev.caravan.state.Refusal;
import dev.caravan.state.Table;
import java.io.IOException;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives a token to those whom an identity provider vouches for. Safe for any thread. */
public final class Logins {
    private static final Logger LOG = LoggerFactory.getLogger(Logins.class);

    private final Server server;
    private final OidcFlows flows;
    private final Map<String, Provider> providers = new ConcurrentHashMap<>();

    public Logins(Server server) {
        this.server = server;
        flows = new OidcFlows(assertionsOf(server));
    }

    static ClientAssertions assertionsOf(Server server) {
        return new ClientAssertions(() -> server.identities().activeSigningKey());
    }

    public AclToken withJwt(AclBodies.Login request) throws LoginFailure, IOException {
        var mistakes = new Mistakes("login request");
        mistakes.checkGiven("auth method name", request.authMethodName());
        mistakes.checkGiven("login token", request.loginToken());
        mistakes.refuseIfAny();
        AuthMethod method = method(request.authMethodName(), AuthMethod.JWT);
        return issue(method, new JwtCheck(providerOf(method), Instant.now()).verify(request.loginToken()));
    }

    /** Returns where the user's browser is to go. */
    public String beginOidc(AclBodies.OidcLogin request) throws LoginFailure, IOException {
        mistakesIn(request).refuseIfAny();
        return flows.begin(request, providerOf(method(request.authMethodName(), AuthMethod.OIDC)));
    }

    public AclToken completeOidc(AclBodies.OidcLogin request) throws LoginFailure, IOException {
        Mistakes mistakes = mistakesIn(request);
        mistakes.checkGiven("state", request.state());
        mistakes.checkGiven("code", request.code());
        mistakes.refuseIfAny();
        AuthMethod method = method(request.authMethodName(), AuthMethod.OIDC);
        return issue(method, flows.complete(request, providerOf(method)));
    }

    private static Mistakes mistakesIn(AclBodies.OidcLogin request) {
        var mistakes = new Mistakes("OIDC request");
        mistakes.checkGiven("auth method name", request.authMethodName());
        mistakes.checkGiven("client nonce", request.clientNonce());
        mistakes.checkGiven("redirect URI", request.redirectUri());
        return mistakes;
    }

    private AuthMethod method(String name, String type) {
        Table<String, AuthMethod> methods = server.consistentState().acl().authMethods();
        providers.keySet().retainAll(methods.rows().keySet());
        AuthMethod method =
                methods.find(name).orElseThrow(() -> Refusal.invalid("auth-method \"" + name + "\" not found"));
        if (!method.type().equals(type))
            throw Refusal.invalid("auth-method \"%s\" is of type %s, not %s".formatted(name, method.type(), type));
        return method;
    }

    private Provider providerOf(AuthMethod method) {
        AuthMethodConfig config = requireNonNull(method.config());
        return providers.compute(
                method.name(),
                (_, known) -> known != null && known.config().equals(config) ? known : new Provider(config));
    }

    private AclToken issue(AuthMethod method, Map<String, Object> claims) throws LoginFailure {
        AuthMethodConfig config = requireNonNull(method.config());
        MappedClaims mapped = MappedClaims.of(claims, config);
        if (config.verboseLogging())
            LOG.info(
                    "login by {}: the claims {} map to {}",
                    method.name(),
                    JsonCodec.writeString(claims),
                    JsonCodec.writeString(mapped));
        AclToken earned = Binder.bind(method, mapped, server.state().acl());
        if (config.verboseLogging())
            LOG.info(
                    "login by {}: a {} token with policies {} and roles {}",
                    method.name(),
                    earned.type(),
                    earned.policies(),
                    earned.roles());
        return new Tokens(server).issue(earned);
    }
}
