package dev.caravan.cluster.gossip;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.text.HostPort;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** What gossip stored in format version 1 must open in every release. Never write the files anew. */
class StoredFormatTest {
    @Test
    void versionOneKeyringOpens() throws IOException {
        assertThat(GossipKeys.open(Path.of("src/test/resources/stored-format/v1.keyring"), "")
                        .list())
                .containsExactly("AAECAwQFBgcICQoLDA0ODw==");
    }

    @Test
    void versionOneKnownServersOpen() {
        assertThat(new Acquaintances(Path.of("src/test/resources/stored-format/v1.known-servers.json")).list())
                .containsExactly(new HostPort("10.0.0.2", 4648), new HostPort("fd00::3", 4648));
    }
}
