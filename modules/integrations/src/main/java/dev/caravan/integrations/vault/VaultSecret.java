package dev.caravan.integrations.vault;

import dev.caravan.model.codec.Json;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Vault's reply to a read, a write, a login or a renewal.
 *
 * @param leaseId empty if {@code leaseDuration} is only advice on when to read again
 * @param leaseDuration in seconds
 * @param auth the token, if the request made one
 */
public record VaultSecret(
        @Json("request_id") String requestId,
        @Json("lease_id") String leaseId,
        @Json("lease_duration") long leaseDuration,
        @Json("renewable") boolean renewable,
        @Json("data") Map<String, Object> data,
        @Json("warnings") List<String> warnings,
        @Json("auth") @Nullable Auth auth) {
    static final VaultSecret EMPTY = of(Map.of());

    public record Auth(
            @Json("client_token") String clientToken,
            @Json("accessor") String accessor,
            @Json("policies") List<String> policies,
            @Json("metadata") Map<String, String> metadata,
            @Json("lease_duration") long leaseDuration,
            @Json("renewable") boolean renewable) {
        /** Keeps the token out of logs. */
        @Override
        public String toString() {
            return "Auth";
        }
    }

    /** Data with no lease. */
    public static VaultSecret of(Map<String, Object> data) {
        return new VaultSecret("", "", 0, false, data, List.of(), null);
    }

    /** Of the token if there is one, and else of the data. Zero for none. */
    public Duration ttl() {
        return Duration.ofSeconds(auth == null ? leaseDuration : auth.leaseDuration());
    }

    /** Whether it ends with the token that asked for it. */
    public boolean isLeased() {
        return auth != null || !leaseId.isEmpty();
    }

    public boolean canBeRenewed() {
        return ttl().isPositive() && (auth == null ? renewable && isLeased() : auth.renewable());
    }

    /** Keeps the secret out of logs. */
    @Override
    public String toString() {
        return "VaultSecret";
    }
}
