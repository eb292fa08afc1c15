package dev.caravan.node;

import static dev.caravan.node.TestJobs.allocation;
import static dev.caravan.node.TestJobs.job;
import static dev.caravan.node.TestJobs.task;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.caravan.linux.Account;
import dev.caravan.model.alloc.AllocReport;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.service.ServiceInstance;
import dev.caravan.node.config.NodeConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Real namespaces, with a plugin that only keeps a diary, so that the machine's own network stays as it is. */
@Timeout(120)
class NetworksTest {
    private static final String NETWORK =
            "'Networks': [{'Mode': 'cni/lab', 'ReservedPorts': [{'Label': 'http', 'Value': 8080}]}],";
    private static final String PLUGIN = """
            #!/bin/sh
            [ "$1" = --version ] && { echo "CNI diary plugin v1.2.3"; exit; }
            cd "$CNI_PATH"; cat > "$CNI_COMMAND.json"
            echo $CNI_COMMAND ${CNI_NETNS:+in a namespace} >> calls
            [ $CNI_COMMAND = ADD ] || { [ ! -e stuck ]; exit; }
            [ -e full ] && { echo '{"msg": "no addresses are left"}'; exit 1; }
            echo '{"ips": [{"address": "10.9.8.7/24"}]}'
            """;

    private Path plugins;
    private TestNode rig;

    @BeforeEach
    void start(@TempDir Path folder) throws Exception {
        assumeTrue(
                Account.currentUid() == 0
                        && new ProcessBuilder("sh", "-c", "unshare -nm true")
                                        .start()
                                        .waitFor()
                                == 0,
                "needs root");
        plugins = Files.createDirectory(folder.resolve("cni"));
        Files.setAttribute(Files.writeString(plugins.resolve("diary"), PLUGIN), "unix:mode", 0755);
        Files.writeString(plugins.resolve("broken.conf"), "{");
        Files.writeString(plugins.resolve("lab.conf"), """
                {"name": "lab", "cniVersion": "1.0.0", "type": "diary", "capabilities": {"portMappings": true}}""");
        rig = new TestNode(
                folder,
                config -> config.withCni(
                        new NodeConfig.Cni(List.of(plugins), plugins, "nomad", "10.0.0.0/24", "", false, true)));
    }

    @AfterEach
    void stop() throws IOException {
        if (rig != null) rig.close();
    }

    @Test
    void networkIsMadeOnceOutlastsTheAgentAndIsGoneWhenTheEndIsReported() throws Exception {
        String service =
                "'Services': [{'Name': 'web', 'Provider': 'nomad', 'PortLabel': 'http', 'AddressMode': 'alloc'}],";
        String script = "echo $NOMAD_ALLOC_ADDR_http $(stat -Lc %i /proc/self/ns/net); " + TestNode.IDLE;
        Allocation allocation = rig.server.assign(allocation(
                job("service", NETWORK + service, task("t", script, ""), task("other", TestNode.IDLE, "")), 8080));

        AllocReport report = rig.server.awaitStatus(allocation, ClientStatus.RUNNING);
        assertThat(rig.node().profile().attributes()).containsEntry("plugins.cni.version.diary", "v1.2.3");
        assertThat(report.networkStatus().address()).isEqualTo("10.9.8.7");
        assertThat(report.services()).extracting(ServiceInstance::address).containsExactly("10.9.8.7");
        assertThat(plugins.resolve("ADD.json")).content().contains("\"hostPort\":8080", "udp");
        Path log = rig.file(allocation, "alloc/logs/t.stdout.0");
        TestNode.until(() -> Files.exists(log) && Files.readString(log).endsWith("\n"));
        assertThat(log)
                .content()
                .startsWith("10.9.8.7:8080 ")
                .endsWith(" " + Files.getAttribute(namespace(allocation), "unix:ino") + "\n");

        rig.stop();
        rig.start();
        rig.server.stop(allocation);
        rig.server.awaitStatus(allocation, ClientStatus.COMPLETE);
        assertThat(plugins.resolve("calls")).hasContent("ADD in a namespace\nDEL in a namespace");
        assertThat(plugins.resolve("DEL.json")).content().contains("prevResult", "\"hostPort\":8080");
        assertThat(namespace(allocation)).doesNotExist();
    }

    @Test
    void networkThatFailsHalfwayIsUndoneEvenIfThatTakesAnotherAgent() throws Exception {
        Files.createFile(plugins.resolve("full"));
        Files.createFile(plugins.resolve("stuck"));

        Allocation allocation = rig.server.assign(allocation(job("batch", NETWORK, task("t", "true", "")), 8080));

        assertThat(TestNode.events(rig.server.awaitStatus(allocation, ClientStatus.FAILED)))
                .anyMatch(event -> event.contains("no addresses are left"));
        assertThat(namespace(allocation))
                .as("kept, since the plugin needs it to undo its work")
                .exists();
        rig.stop();
        Files.delete(plugins.resolve("stuck"));
        rig.start();
        TestNode.until(() -> !Files.exists(namespace(allocation)));
        assertThat(plugins.resolve("calls")).hasContent("ADD in a namespace\nDEL in a namespace\nDEL in a namespace");
    }

    private static Path namespace(Allocation allocation) {
        return Path.of("/run/netns", allocation.id().toString());
    }
}
