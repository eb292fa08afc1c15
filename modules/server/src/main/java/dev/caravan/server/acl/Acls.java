package dev.caravan.server.acl;

import dev.caravan.acl.Acl;
import dev.caravan.acl.Authenticator;
import dev.caravan.acl.Principal;
import dev.caravan.model.Id;
import dev.caravan.model.acl.AclToken;
import dev.caravan.model.acl.Claims;
import dev.caravan.server.Server;
import dev.caravan.state.State;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** A server's door: it finds out who holds a secret, from its own copy of the state. Safe for any thread. */
public final class Acls implements Authenticator {
    private final Server server;
    private final Principals principals = new Principals();
    private volatile IdentityVerifier identities = (_, _) -> Optional.empty();

    public Acls(Server server) {
        this.server = server;
    }

    public void verifyWith(IdentityVerifier verifier) {
        identities = verifier;
    }

    public boolean areOn() {
        return server.settings().acl().enabled();
    }

    @Override
    public Optional<Principal> authenticate(String secret) {
        if (!areOn()) return Optional.of(Principal.UNCHECKED);
        Optional<Principal> found = find(secret, server.state());
        // A server that does not lead may not have heard of a new token yet.
        return found.isPresent() || server.isLeader() ? found : find(secret, server.consistentState());
    }

    /** What a task may do, for what its node reads on its behalf. */
    public Acl of(Claims.OfWorkload workload, State state) {
        return areOn() ? principals.of(workload, state.acl()).acl() : Acl.MANAGEMENT;
    }

    private Optional<Principal> find(String secret, State state) {
        if (secret.isEmpty()) return Optional.of(principals.of(AclToken.ANONYMOUS, state.acl()));
        if (secret.indexOf('.') >= 0) return identities.verify(secret, state).flatMap(claims -> living(claims, state));
        return state.acl()
                .tokenWithSecret(secret)
                .filter(token -> !token.hasExpired(Instant.now()))
                .map(token -> principals.of(token, state.acl()));
    }

    /** A task that is told to stop keeps its rights until it has, since it may need them in order to. */
    private Optional<Principal> living(Claims claims, State state) {
        return switch (claims) {
            case Claims.OfWorkload workload ->
                state.allocations()
                        .find(workload.allocation())
                        .filter(allocation -> !allocation.clientStatus().hasEnded())
                        .map(_ -> principals.of(workload, state.acl()));
            case Claims.OfNode(Id node) ->
                state.nodes().find(node).map(_ -> new Principal(Acl.NOTHING, null, claims, List.of()));
        };
    }
}
