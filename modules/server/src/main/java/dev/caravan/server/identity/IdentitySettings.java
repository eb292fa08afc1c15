package dev.caravan.server.identity;

import dev.caravan.model.admission.ConsulIdentities;
import dev.caravan.model.admission.VaultIdentities;
import java.time.Duration;
import java.util.Map;

/**
 * What a server's configuration says about keys and identities.
 *
 * @param issuer the URL in every token's {@code iss}; empty for none
 * @param vaultClaims for the identities that tasks log in to Vault with; the values may refer to the task
 */
public record IdentitySettings(
        String issuer,
        Rotation rotation,
        Introduction introduction,
        ConsulIdentities consul,
        VaultIdentities.Settings vault,
        Map<String, String> vaultClaims) {
    public static final IdentitySettings DEFAULT = new IdentitySettings(
            "",
            new Rotation(Duration.ofMinutes(10), Duration.ofDays(30), Duration.ofHours(1)),
            new Introduction(Enforcement.WARN, Duration.ofMinutes(5), Duration.ofMinutes(30)),
            ConsulIdentities.NONE,
            VaultIdentities.Settings.OFF,
            Map.of());

    /**
     * @param interval how often the keys are looked at
     * @param lifetime for how long a key is the active one
     * @param keptFor how long a key that nothing needs stays after that
     */
    public record Rotation(Duration interval, Duration lifetime, Duration keptFor) {}

    /** What becomes of a new node that brings no good introduction token. */
    public enum Enforcement {
        NONE,
        WARN,
        STRICT
    }

    public record Introduction(Enforcement enforcement, Duration defaultTtl, Duration maxTtl) {}
}
