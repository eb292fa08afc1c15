package dev.caravan.node;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.node.allocation.StoredAllocation;
import dev.caravan.node.config.NodeConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What a node of format version 1 left on disk must open in every release. Never write the files anew. */
@Timeout(120)
class StoredFormatTest {
    private static final Path GOLDEN = Path.of("src/test/resources/stored-format/v1-client");

    @Test
    void versionOneJournalHoldsItsAllocationAndHowFarItGot() throws IOException {
        StoredAllocation stored = StoredAllocation.allIn(GOLDEN).get("c4c41b78-73ce-8f6b-6243-adaf9bf3fb20");
        assertThat(stored.progress().of("t").hasSucceeded()).isTrue();
        assertThat(stored.progress().of("t").runs()).isEqualTo(1);
    }

    @Test
    void versionOneNodeKeepsItsIdItsSecretItsMetadataAndItsVolume(@TempDir Path folder) throws IOException {
        Path state = Files.createDirectories(NodeConfig.defaults(folder).stateFolder());
        for (String name : List.of("node.json", "secret.json", "host-volumes.json"))
            Files.copy(GOLDEN.resolve(name), state.resolve(name));
        try (TestNode rig = new TestNode(folder)) {
            assertThat(rig.node().id()).hasToString("9919324a-a17e-47b2-ab61-89bcee5b3827");
            assertThat(rig.node().profile().meta()).containsEntry("tier", "gold");
            assertThat(rig.node().profile().hostVolumes()).containsKey("data");
            assertThat(state.resolve("secret.json")).hasSameBinaryContentAs(GOLDEN.resolve("secret.json"));
        }
    }
}
