package dev.caravan.acl;

import java.util.Optional;

/** Finds out who holds a secret. Safe for any thread. */
@FunctionalInterface
public interface Authenticator {
    /** For an agent whose ACLs are off, and for requests that were checked by the server that sends them. */
    Authenticator OPEN = _ -> Optional.of(Principal.UNCHECKED);

    /**
     * Empty for a secret that is unknown or has expired.
     *
     * @param secret a token's secret or an identity's JWT, or empty for someone anonymous
     */
    Optional<Principal> authenticate(String secret);
}
