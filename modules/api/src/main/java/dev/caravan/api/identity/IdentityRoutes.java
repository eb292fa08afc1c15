package dev.caravan.api.identity;

import static java.util.Objects.requireNonNullElse;

import dev.caravan.api.http.Permission;
import dev.caravan.api.http.Reply;
import dev.caravan.api.http.Request;
import dev.caravan.api.http.Route;
import dev.caravan.api.http.TaskApi;
import dev.caravan.api.query.Reads;
import dev.caravan.model.acl.Claims;
import dev.caravan.model.node.NodePool;
import dev.caravan.model.view.IdentityBodies;
import dev.caravan.server.Server;
import dev.caravan.state.State;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What others need in order to check the cluster's JWTs, and the tokens that introduce nodes. */
public record IdentityRoutes(Server server, Reads reads) {
    private static final String JWKS = "/.well-known/jwks.json";

    public List<Route> routes() {
        return List.of(
                Route.get(JWKS, Permission.ANYONE, this::publicKeys),
                Route.get("/.well-known/openid-configuration", Permission.ANYONE, this::discovery),
                Route.put("/v1/acl/identity/client-introduction-token", Permission.NODE_WRITE, this::introduce),
                Route.get(TaskApi.CHECK_PATH, Permission.ANY_CALLER, this::check));
    }

    /** The age is short, since a rotation with {@code -now} may come at any time. */
    private Reply publicKeys(Request request) {
        return Reply.json(request, Map.of("keys", server.identities().publicKeys(reads.state(request))))
                .withHeaders(Map.of("Cache-Control", "max-age=60"));
    }

    private Reply discovery(Request request) {
        String issuer = server.settings().identity().issuer();
        if (issuer.isEmpty()) return Reply.text(404, "OIDC Discovery endpoint disabled: set server.oidc_issuer");
        return Reply.json(
                request,
                new TreeMap<>(Map.of(
                        "issuer", issuer,
                        "jwks_uri", issuer.replaceFirst("/+$", "") + JWKS,
                        "id_token_signing_alg_values_supported", List.of("RS256"),
                        "response_types_supported", List.of("code"),
                        "subject_types_supported", List.of("public"))));
    }

    private Reply introduce(Request request) {
        IdentityBodies.Introduce body = request.json(IdentityBodies.Introduce.class);
        String pool = body.nodePool().isEmpty() ? NodePool.DEFAULT : body.nodePool();
        return Reply.json(
                request,
                new IdentityBodies.Introduction(server.identities()
                        .introduce(body.nodeName(), pool, requireNonNullElse(body.ttl(), Duration.ZERO))));
    }

    /** With ACLs on, the route's permission has judged the token. With them off, only a running workload's will do. */
    private Reply check(Request request) {
        State state = reads.state(request);
        boolean isGood = server.acls().areOn()
                ? !request.token().isEmpty()
                : server.identities().verify(request.token(), state).orElse(null) instanceof Claims.OfWorkload workload
                        && !state.allocations()
                                .at(workload.allocation())
                                .clientStatus()
                                .hasEnded();
        return isGood ? Reply.empty(200) : Reply.text(403, "Permission denied");
    }
}
