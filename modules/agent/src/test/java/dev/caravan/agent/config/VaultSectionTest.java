package dev.caravan.agent.config;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.integrations.http.Retry;
import dev.caravan.integrations.vault.VaultSettings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class VaultSectionTest {
    @Test
    void flagsAndFilesBuildOnDevVaultAndAnotherClusterIsKeptApart(@TempDir Path folder) throws Exception {
        Path file = Files.writeString(folder.resolve("a.hcl"), """
                vault { create_from_role = "usual" }
                vault { name = "other", address = "http://other:8200" }
                client { template { vault_retry { attempts = 0, backoff = "1s" } } }
                """);

        AgentConfig config =
                AgentConfig.fromArguments(List.of("-dev-vault", "-config=" + file, "-vault-namespace=team"), "");

        VaultSettings vault = config.client().node().vault();
        assertThat(List.of(vault.remote().toString(), vault.defaultRole(), vault.namespace()))
                .containsExactly("http://localhost:8200", "usual", "team");
        assertThat(vault.retry()).isEqualTo(new Retry(0, Duration.ofSeconds(1), Duration.ofMinutes(1)));
        assertThat(config.server().settings().identity().vault().identity().audience())
                .containsExactly("vault.io");
        assertThat(config.warnings()).singleElement().asString().contains("vault[other].address", "one Vault cluster");
    }

    @Test
    void variablesFillInOnlyWhatTheConfigurationLeavesOut() {
        var root = new Settings(new ArrayList<>());
        root.block("vault").put("enabled", true, "");
        root.block("vault").put("namespace", "own", "");

        VaultSettings vault = VaultSection.forNode(
                root, Map.of("VAULT_ADDR", "https://v:1", "VAULT_NAMESPACE", "other", "VAULT_SKIP_VERIFY", "1"));

        assertThat(vault.remote()).hasToString("https://v:1");
        assertThat(vault.namespace()).isEqualTo("own");
        assertThat(vault.remote().tls().verify()).isFalse();
    }
}
