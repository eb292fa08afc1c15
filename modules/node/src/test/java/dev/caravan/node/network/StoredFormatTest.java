package dev.caravan.node.network;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.integrations.cni.Attachment;
import dev.caravan.integrations.cni.CniNetwork;
import dev.caravan.model.Id;
import dev.caravan.model.alloc.AllocReport;
import dev.caravan.model.codec.JsonCodec;
import dev.caravan.node.config.NodeConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What format version 1 noted of an allocation's network must open in every release. Never write the file anew. */
class StoredFormatTest {
    private static final Path GOLDEN = Path.of("src/test/resources/stored-format/v1-client/network.json");

    @Test
    void versionOneNetworkHasItsAddress(@TempDir Path folder) {
        var network =
                new AllocationNetwork(new Networks(NodeConfig.defaults(folder), Map.of(), false), new Id(7, 7), GOLDEN);
        network.recover();
        assertThat(network.status()).isEqualTo(new AllocReport.NetworkStatus("eth0", "172.26.64.2", ""));
        assertThat(network.shared().hostname()).isEqualTo("web");
    }

    @Test
    void versionOneNetworkHasWhatItTakesToUndoIt() throws IOException {
        AllocationNetwork.Stored stored = JsonCodec.read(AllocationNetwork.Stored.class, Files.readAllBytes(GOLDEN));
        assertThat(stored.drivers()).containsExactly("exec");
        assertThat(stored.attachment())
                .isEqualTo(new Attachment(
                        new CniNetwork("nomad", "0.4.0", List.of(Map.of("type", "bridge"))),
                        "c4c41b78",
                        Map.of("NOMAD_JOB_ID", "web"),
                        List.of(new Attachment.PortMapping("10.0.0.1", 20_000, 80))));
    }
}
