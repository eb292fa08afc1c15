package dev.caravan.cluster.gossip;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** The gossip keys that format version 1 stored must open in every release. Never write the file anew. */
class StoredFormatTest {
    @Test
    void versionOneKeyringOpens() throws IOException {
        assertThat(GossipKeys.open(Path.of("src/test/resources/stored-format/v1.keyring"), "")
                        .list())
                .containsExactly("AAECAwQFBgcICQoLDA0ODw==");
    }
}
