package dev.caravan.server.simulation;

import static dev.caravan.server.simulation.TestJob.service;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.state.State;
import dev.caravan.state.backup.Backup;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;

class BackupTest {
    private final SimulatedCluster cluster = SimulatedCluster.withNodes(2);

    private byte[] saved() throws IOException {
        cluster.run(service("web").count(2).serving(""));
        cluster.advanceSeconds(5);
        return Backup.write(cluster.state(), 3, cluster.now());
    }

    @Test
    void restoredStateIsTheSavedOneAboveBothIndexes() throws IOException {
        Backup backup = Backup.read(saved());
        State saved = cluster.state();
        assertThat(backup.state()).isEqualTo(saved);

        cluster.run(service("later"));
        State restored = backup.replacing(cluster.state());
        assertThat(restored.jobs()).isEqualTo(saved.jobs());
        assertThat(restored.index())
                .isEqualTo(cluster.state().index() + 1)
                .isEqualTo(restored.settings().restoreIndex());
        assertThat(backup.replacing(State.initial()).index()).isEqualTo(saved.index() + 1);
    }

    @Test
    void everyCutAndEveryAlteredByteOfTheContentIsRefused() throws IOException {
        byte[] good = saved();
        int gzipHeader = 10;
        for (int at = gzipHeader; at < good.length; at += 7) {
            byte[] cut = Arrays.copyOf(good, at);
            byte[] altered = good.clone();
            altered[at] ^= 0x55;
            assertThatThrownBy(() -> Backup.read(cut))
                    .isInstanceOf(IOException.class)
                    .hasMessageContaining("damaged");
            // A reference into a run of equal bytes may point elsewhere in it, and still give the same content.
            if (Arrays.equals(unzippedOrNull(altered), unzippedOrNull(good))) continue;
            assertThatThrownBy(() -> Backup.read(altered))
                    .isInstanceOf(IOException.class)
                    .hasMessageContaining("damaged");
        }
    }

    private static byte[] unzippedOrNull(byte[] archive) {
        try (var in = new GZIPInputStream(new ByteArrayInputStream(archive))) {
            return in.readAllBytes();
        } catch (IOException _) {
            return null;
        }
    }
}
