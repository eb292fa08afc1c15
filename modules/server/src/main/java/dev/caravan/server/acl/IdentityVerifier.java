package dev.caravan.server.acl;

import dev.caravan.model.acl.Claims;
import dev.caravan.state.State;
import java.util.Optional;

/** Reads the JWTs that this cluster signs, when one comes in place of a token. */
@FunctionalInterface
public interface IdentityVerifier {
    /**
     * Empty unless it is well signed, in date, and of a kind that opens the API. It is asked at every request and again
     * as a stream goes on, so a repeated question should be cheap.
     */
    Optional<Claims> verify(String jwt, State state);
}
