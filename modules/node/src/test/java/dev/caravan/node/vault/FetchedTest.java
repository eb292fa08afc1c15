package dev.caravan.node.vault;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.integrations.vault.VaultQuery;
import dev.caravan.integrations.vault.VaultSecret;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class FetchedTest {
    private static final Instant NOW = Instant.ofEpochSecond(1000);

    @Test
    void eachKindOfSecretIsFetchedAgainInItsOwnTime() {
        assertThat(secondsFor(VaultSecret.of(Map.of("data", Map.of())))).isEqualTo(150);
        assertThat(secondsFor(new VaultSecret("", "", 60, false, Map.of(), List.of(), null)))
                .isEqualTo(30);
        assertThat(secondsFor(new VaultSecret("", "lease", 60, true, Map.of(), List.of(), null)))
                .isEqualTo(60);
        assertThat(secondsFor(VaultSecret.of(Map.of("rotation_period", 90L, "ttl", 7L))))
                .isEqualTo(8);
        assertThat(secondsFor(VaultSecret.of(Map.of("certificate", "", "expiration", 1200L))))
                .isEqualTo(100);
    }

    @Test
    void leaseIsGivenUpOnlyNearItsMaximum() {
        Lease hour = Lease.of(Duration.ofHours(1), NOW);
        assertThat(hour.isLast(Duration.ofMinutes(30))).isFalse();
        assertThat(hour.isLast(Duration.ofMinutes(5))).isTrue();
        assertThat(Lease.of(Duration.ofSeconds(1), NOW).isLast(Duration.ofSeconds(1)))
                .isFalse();
    }

    @Test
    void retriesLeaveAnotherChanceBeforeTheLeaseEnds() {
        assertThat(Lease.of(Duration.ofSeconds(8), NOW).pauseAfter(20, NOW)).hasSeconds(4);
    }

    private static long secondsFor(VaultSecret secret) {
        return Fetched.of(new VaultQuery.Read("a"), secret, NOW, 0.5)
                .lease()
                .granted()
                .toSeconds();
    }
}
