package dev.caravan.integrations.consul;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.model.codec.JsonCodec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What format version 1 noted of Consul must open in every release. Never write the files anew. */
class StoredFormatTest {
    private static final Path GOLDEN = Path.of("src/test/resources/stored-format");

    @Test
    void versionOneServicesOpen() {
        assertThat(new Ledger(GOLDEN.resolve("v1.consul-services.json")).entries())
                .containsOnly(Map.entry("_nomad-task-web-http", new Ledger.Entry("c4c41b78", "shop")));
    }

    @Test
    void versionOneFactsOpen() throws IOException {
        assertThat(JsonCodec.read(ConsulFacts.class, Files.readAllBytes(GOLDEN.resolve("v1.consul-facts.json"))))
                .isEqualTo(new ConsulFacts(Map.of("consul.version", "1.21.0"), "1.33.2"));
    }
}
