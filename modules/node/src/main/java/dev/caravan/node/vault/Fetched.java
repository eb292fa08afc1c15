package dev.caravan.node.vault;

import dev.caravan.integrations.vault.VaultQuery;
import dev.caravan.integrations.vault.VaultSecret;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/**
 * An answer from Vault, and how long it will do.
 *
 * @param lease that of a secret that is renewed; for any other it ends when the secret is to be fetched again
 */
record Fetched(VaultQuery query, VaultSecret secret, Lease lease) {
    /** Vault cannot tell of a change, so what has no lease is polled. */
    private static final Duration POLL_INTERVAL = Duration.ofMinutes(5);

    private static final Duration SHORTEST = Duration.ofMillis(500);

    /** @param share how much of its life a secret that cannot be renewed is used for */
    static Fetched of(VaultQuery query, VaultSecret secret, Instant now, double share) {
        Duration term = secret.canBeRenewed() ? secret.ttl() : usefulLife(secret, now, share);
        return new Fetched(query, secret, Lease.of(Collections.max(List.of(term, SHORTEST)), now));
    }

    private static Duration usefulLife(VaultSecret secret, Instant now, double share) {
        Map<String, Object> data = secret.data();
        boolean rotates = data.containsKey("rotation_period") || data.containsKey("rotation_schedule");
        // The new password is there only once the old one's time is up.
        if (rotates && !secret.isLeased() && data.get("ttl") instanceof Long seconds)
            return Duration.ofSeconds(seconds + 1);
        Duration life = secret.ttl();
        if (!secret.isLeased() && data.containsKey("certificate") && data.get("expiration") instanceof Long end)
            life = Duration.ofSeconds(end - now.getEpochSecond());
        if (data.containsKey("secret_id") && data.get("secret_id_ttl") instanceof Long seconds)
            life = Duration.ofSeconds(seconds);
        return Duration.ofMillis((long) ((life.isPositive() ? life : POLL_INTERVAL).toSeconds() * share * 1000));
    }

    /** Whether asking again would make a new secret, and not just tell of the present one. */
    boolean isUnique() {
        return secret.isLeased() || query instanceof VaultQuery.Write || query instanceof VaultQuery.Certificate;
    }
}
