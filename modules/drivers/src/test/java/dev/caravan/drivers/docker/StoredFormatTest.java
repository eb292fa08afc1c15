package dev.caravan.drivers.docker;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What format version 1 noted of a container must open in every release. Never write the file anew. */
class StoredFormatTest {
    @Test
    void versionOneRunOpens() throws IOException {
        assertThat(new Ledger(Path.of("src/test/resources/stored-format")).load("v1-container"))
                .contains(new Ledger.Run("4f2a9c", true, "/alloc/logs", "web", 3, 1 << 20, Map.of("http", 8080), true));
    }
}
