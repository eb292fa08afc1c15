package dev.caravan.acl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.model.acl.AclToken;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class CachingAuthenticatorTest {
    private static final Duration TTL = Duration.ofSeconds(30);

    private final Map<String, AclToken> tokens =
            new HashMap<>(Map.of("secret", AclToken.named("admin", AclToken.MANAGEMENT)));
    private Instant now = Instant.EPOCH;
    private boolean serversAreAway;
    private final Authenticator client = new CachingAuthenticator(this::describe, TTL, () -> now);

    private Optional<Principal.Described> describe(String secret) throws IOException {
        if (serversAreAway) throw new IOException("no servers");
        return Optional.ofNullable(tokens.get(secret)).map(token -> new Principal.Described(token, null, List.of()));
    }

    @Test
    void aDeletedTokenWorksForNoLongerThanTheTtl() {
        assertThat(client.authenticate("secret")).isPresent();
        tokens.clear();

        now = now.plus(TTL).minusMillis(1);
        assertThat(client.authenticate("secret")).isPresent();
        now = now.plusMillis(1);
        assertThat(client.authenticate("secret")).isEmpty();
    }

    @Test
    void anOutageKeepsAKnownTokenUntilItExpiresAndLetsNoOtherIn() {
        tokens.put("brief", AclToken.named("", AclToken.MANAGEMENT).withExpirationTime(now.plusSeconds(100)));
        assertThat(client.authenticate("brief")).isPresent();
        serversAreAway = true;

        now = now.plusSeconds(99);
        assertThat(client.authenticate("brief")).isPresent();
        now = now.plusSeconds(1);
        assertThat(client.authenticate("brief")).isEmpty();
        assertThatThrownBy(() -> client.authenticate("secret")).hasMessageContaining("no servers");
    }
}
