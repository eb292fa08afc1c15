package dev.caravan.node.identity;

import dev.caravan.model.identity.SignedIdentity;
import java.time.Instant;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * A token that a node has been given. Its times are by the node's own clock, which need not agree with the servers'.
 *
 * @param renewAt a little past half of its life, so that tasks that started together do not all ask together; null, as
 *     is {@code expiresAt}, if it lasts for ever
 */
public record HeldIdentity(
        String jwt, @Nullable Instant renewAt, @Nullable Instant expiresAt) {
    private static final long SHORTEST_WAIT_MILLIS = 500;

    static HeldIdentity received(SignedIdentity signed, Instant now) {
        if (signed.ttl().isZero()) return new HeldIdentity(signed.jwt(), null, null);
        long waitMillis =
                (long) (signed.ttl().toMillis() * ThreadLocalRandom.current().nextDouble(0.5, 0.6));
        return new HeldIdentity(
                signed.jwt(), now.plusMillis(Math.max(SHORTEST_WAIT_MILLIS, waitMillis)), now.plus(signed.ttl()));
    }

    boolean isDue(Instant now) {
        return renewAt != null && !renewAt.isAfter(now);
    }

    boolean hasExpired(Instant now) {
        return expiresAt != null && !expiresAt.isAfter(now);
    }

    /** Keeps the token out of logs. */
    @Override
    public String toString() {
        return "HeldIdentity";
    }
}
