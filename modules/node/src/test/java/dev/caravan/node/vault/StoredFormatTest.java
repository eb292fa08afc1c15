package dev.caravan.node.vault;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.integrations.vault.VaultQuery;
import dev.caravan.integrations.vault.VaultSecret;
import dev.caravan.model.codec.JsonCodec;
import dev.caravan.model.job.Vault;
import dev.caravan.node.config.NodeConfig;
import dev.caravan.node.files.AllocFolder;
import dev.caravan.node.files.StateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What format version 1 noted of Vault must open in every release. Never write the files anew. */
class StoredFormatTest {
    private static final Path GOLDEN = Path.of("src/test/resources/stored-format/v1-client");
    private static final Lease LEASE = Lease.of(Duration.ofHours(1), Instant.parse("2030-01-01T00:00:00Z"));

    @Test
    void versionOneLeasesOpenWithTheirToken(@TempDir Path temporary) throws IOException {
        var folder = new AllocFolder(temporary.toRealPath());
        var secret =
                new VaultSecret("request", "db/creds/7", 3600, true, Map.of("password", "golden"), List.of(), null);
        Path file = Files.createDirectories(folder.secrets("t")).resolve(".leases");
        try (var vault = new NodeVault(NodeConfig.defaults(temporary))) {
            var held = new HeldToken("hvs.golden", true, LEASE);
            var leases =
                    new LeaseFile(new TaskToken(vault, JsonCodec.read(Vault.class, "{}"), folder, "t", held, null));

            Files.copy(GOLDEN.resolve("leases"), file);
            assertThat(leases.read()).containsExactly(new Fetched(new VaultQuery.Read("db/creds"), secret, LEASE));
        }
    }

    @Test
    void versionOneFingerprintOpens() throws IOException {
        assertThat(StateFiles.read(GOLDEN.resolve("vault.json"), NodeVault.Seen.class, NodeVault.Seen::version, 1))
                .isEqualTo(new NodeVault.Seen(1, "https://vault.example:8200", Map.of("vault.version", "1.20.0")));
    }
}
