package dev.caravan.drivers.docker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.drivers.Fingerprint;
import dev.caravan.drivers.TaskLaunch;
import dev.caravan.drivers.TaskNetwork;
import dev.caravan.drivers.TestTask;
import dev.caravan.model.codec.Document;
import dev.caravan.model.codec.JsonCodec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the engine is asked for, and what never reaches it. */
class ContainerPlanTest {
    @TempDir
    Path folder;

    private TestTask test;

    @BeforeEach
    void makeTask() throws IOException {
        test = TestTask.in(folder);
    }

    @Test
    void everyMistakeInAConfigIsNamed() {
        Map<String, Object> config = Map.of(
                "imag", "x",
                "mount", List.of(Map.of("type", "disk", "bind_options", Map.of("propogation", "x"))),
                "ulimit", Map.of("nofile", "many"),
                "cap_add", List.of("flight"),
                "volumes", List.of("alone"),
                "image_pull_timeout", "soon");

        assertThatThrownBy(() -> DockerConfig.read(config))
                .hasMessageContainingAll(
                        "\"image\" is required",
                        "\"imag\" is not",
                        "\"mount.type\"",
                        "\"mount.bind_options.propogation\" is not",
                        "many",
                        "flight",
                        "alone",
                        "image_pull_timeout");
    }

    @Test
    void whatTheOperatorHasNotAllowedIsRefused() throws Exception {
        Files.createSymbolicLink(test.folder().resolve("local/link"), folder);
        Map<String, Object> generous = Map.of(
                "allow_privileged",
                true,
                "volumes",
                Map.of("enabled", true),
                "allow_caps",
                List.of("ALL"),
                "allow_runtimes",
                List.of("runsc"));
        List<Map<String, Object>> requests = List.of(
                Map.of("privileged", true),
                Map.of("runtime", "runsc"),
                Map.of("cap_add", List.of("all")),
                Map.of("volumes", List.of(folder + ":/data")),
                Map.of("volumes", List.of("../..:/data")),
                Map.of("volumes", List.of("..:/data")),
                Map.of("volumes", List.of("local/link/new:/data")),
                Map.of("volumes", List.of("name:/data"), "volume_driver", "local"),
                Map.of("mounts", List.of(Map.of("type", "bind", "source", "local/link", "target", "/data"))),
                Map.of("mount", Map.of("source", "name", "target", "/data")));

        for (Map<String, Object> request : requests) {
            assertThatThrownBy(() -> describe(request, Map.of(), TaskNetwork.HOST), "%s", request)
                    .hasMessageContaining("this node");
            describe(request, generous, TaskNetwork.HOST);
        }
        assertThatThrownBy(() -> describe(Map.of("pids_limit", 11), Map.of("pids_limit", 10), TaskNetwork.HOST))
                .hasMessageContaining("pids_limit");
    }

    @Test
    void listedAndOlderPortsArePublishedOnBothProtocols() throws Exception {
        var network = new TaskNetwork(
                List.of(
                        new TaskNetwork.Port("www", "127.0.0.1", 20_001, 80, false),
                        new TaskNetwork.Port("unlisted", "127.0.0.1", 20_002, 0, false),
                        new TaskNetwork.Port("db", "127.0.0.1", 20_003, 0, true)),
                null,
                null);

        Document body =
                describe(Map.of("ports", List.of("www"), "port_map", List.of(Map.of("db", 6379))), Map.of(), network);

        Document bindings = body.at("HostConfig", "PortBindings");
        assertThat(bindings.names()).containsExactly("6379/tcp", "6379/udp", "80/tcp", "80/udp");
        assertThat(bindings.at("80/tcp").items().getFirst().at("HostPort").text())
                .isEqualTo("20001");
        assertThat(body.at("Env").items()).extracting(Document::text).contains("NOMAD_PORT_db=6379");
        assertThatThrownBy(() -> describe(Map.of("ports", List.of("wwww")), Map.of(), network))
                .hasMessageContaining("wwww");
    }

    @Test
    void hardLimitsAndLabelsFollowTheOptions() throws Exception {
        Map<String, Object> config =
                Map.of("memory_hard_limit", 100, "cpu_hard_limit", true, "labels", Map.of(Labels.OWNER, "me"));

        Document body = describe(config, Map.of("extra_labels", List.of("job_*")), TaskNetwork.HOST);

        assertThat(Stream.of("Memory", "MemoryReservation", "CpuQuota")
                        .map(name -> body.at("HostConfig", name).number()))
                .containsExactly(100L << 20, 64L << 20, 10_000L);
        assertThat(body.at("Labels").names())
                .contains("com.hashicorp.nomad.job_name")
                .doesNotContain("com.hashicorp.nomad.node_id");
        assertThat(body.at("Labels", Labels.OWNER).text()).isEqualTo(folder.toString());
    }

    @Test
    void missingEngineIsReportedWithItsAddress() throws Exception {
        String endpoint = "unix://" + folder.resolve("none");
        var settings =
                DockerSettings.read(OlderSettings.merge(Map.of(), Map.of("docker.endpoint", endpoint)), Map.of());

        Fingerprint found = new DockerDriver(settings, folder).fingerprint();

        assertThat(found.detected()).isFalse();
        assertThat(found.description()).contains(endpoint);
    }

    private Document describe(Map<String, Object> options, Map<String, Object> plugin, TaskNetwork network)
            throws Exception {
        var config = new HashMap<>(options);
        config.put("image", "test");
        TaskLaunch task = test.launch(config).withNetwork(network);
        var plan = new ContainerPlan(
                task, DockerConfig.read(config), DockerSettings.read(plugin, Map.of()), new Ledger(folder));
        return Document.parse(JsonCodec.write(plan.describe().toMap()));
    }
}
