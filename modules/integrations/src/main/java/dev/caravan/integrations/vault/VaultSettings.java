package dev.caravan.integrations.vault;

import dev.caravan.integrations.http.Remote;
import dev.caravan.integrations.http.RemoteTls;
import dev.caravan.integrations.http.Retry;
import java.time.Duration;

/**
 * An agent's {@code vault} block, as far as a node needs it.
 *
 * @param namespace for tasks that name none, as is {@code defaultRole}; both may be empty
 * @param loginPath where the JWT auth method is mounted
 * @param retry for what templates and {@code secret} blocks read
 */
public record VaultSettings(
        boolean enabled, Remote remote, String namespace, String loginPath, String defaultRole, Retry retry) {
    public static final VaultSettings OFF = new VaultSettings(
            false,
            Remote.parse("https://vault.service.consul:8200", true, RemoteTls.DEFAULT),
            "",
            "jwt-nomad",
            "",
            new Retry(12, Duration.ofMillis(250), Duration.ofMinutes(1)));
}
