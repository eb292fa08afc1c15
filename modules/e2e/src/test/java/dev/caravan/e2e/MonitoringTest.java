package dev.caravan.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.eval.Schedulers;
import dev.caravan.model.metrics.MetricsReport;
import dev.caravan.model.view.NodeStub;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Looking into a server and a node from outside. */
class MonitoringTest {
    private static final String SECRET = "never-in-a-bundle";
    private static final String SERVER =
            RunningAgent.SERVER + "enable_debug = true\ntelemetry { prometheus_metrics = true }\n";

    private static Machine machine;
    private static RunningAgent server;
    private static RunningAgent client;
    private static String node;

    @BeforeAll
    static void startAgents(@TempDir Path folder) throws IOException {
        machine = new Machine(folder);
        server = machine.agent("server", SERVER).start("nohup");
        Machine.until("the start to begin", () -> server.log().contains("is starting"));
        server.hangUp();
        client = machine.agent(
                        "client",
                        RunningAgent.client("servers = [\"127.0.0.1:%d\"]".formatted(server.rpcPort))
                                + "log_file = \"%s\"\ntelemetry { publish_allocation_metrics = true }"
                                        .formatted(folder.resolve("kept.log")))
                .start();
        node = server.withNodes(1)
                .list("/v1/nodes", NodeStub.class)
                .getFirst()
                .id()
                .toString();
        server.run(Machine.job("web", "service", "exec sleep 600", "", ""));
        server.allocations("web", 1, ClientStatus.RUNNING);
    }

    @AfterAll
    static void endAgents() throws IOException {
        machine.close();
    }

    @Test
    void eachAgentPublishesItsOwnFigures() throws IOException {
        assertThat(server.request("GET", "/v1/metrics?format=prometheus", "").body())
                .containsPattern("nomad_nomad_job_summary_running\\{.*job=\"web\".*} 1\n")
                .contains(
                        "nomad_nomad_plan_submit_count",
                        "nomad_raft_commitTime_count",
                        "nomad_nomad_job_register_count");
        assertThat(client.request("GET", "/v1/metrics?format=prometheus", "").status())
                .isEqualTo(415);
        assertThat(client.get("/v1/metrics", MetricsReport.class).gauges().stream()
                        .map(gauge -> gauge.name() + "=" + (long) gauge.value()))
                .contains("nomad.client.allocated.memory=16", "nomad.client.allocs.memory.allocated=" + (16 << 20))
                .noneMatch(gauge -> gauge.startsWith("nomad.client.host."));
    }

    @Test
    void aNodesLogFileComesThroughItsServerButNoOtherUnitsJournal() throws IOException {
        String export = "/v1/agent/monitor/export?plain=true&node_id=" + node;
        assertThat(server.request("GET", export + "&on_disk=true", "").body()).contains("type=\"Started\"");
        for (String unit : List.of("ssh", "nomad*", "--user%3Dnomad"))
            assertThat(server.request("GET", export + "&service_name=" + unit, "")
                            .status())
                    .as(unit)
                    .isEqualTo(400);
    }

    @Test
    void aReloadIsWholeOrNotAtAll() throws Exception {
        Machine.until("the hang-up during the start to be acted on", () -> reloads() == 1);
        Path file = machine.folder.resolve("server.hcl");
        String original = Files.readString(file);
        Files.writeString(file, original + "\nlog_level = \"DEBUG\"\nserver { enabled_schedulers = [\"nope\"] }");
        server.hangUp();
        Machine.until("the mistake to be logged", () -> server.log().contains("enabled_schedulers has \"nope\""));
        assertThat(server.request("GET", "/v1/agent/self", "").body()).contains("\"LogLevel\":\"INFO\"");

        Files.writeString(file, original + "\nlog_level = \"DEBUG\"\nserver { enabled_schedulers = [\"service\"] }");
        server.hangUp();
        Machine.until("the reload", () -> reloads() == 2);
        server.run(Machine.job("later", "batch", "true", "", ""));
        assertThat(server.list("/v1/job/later/evaluations", Evaluation.class)).allMatch(Evaluation::isOpen);
        server.call("PUT", "/v1/agent/schedulers/config", Schedulers.DEFAULT);
        server.allocations("later", 1, ClientStatus.COMPLETE);
        assertThat(server.log()).contains("[DEBUG] server.leader: planned job");
    }

    private static long reloads() throws IOException {
        return server.log()
                .lines()
                .filter(line -> line.contains("reloaded the configuration"))
                .count();
    }

    @Test
    void aBundleHoldsRecordingsAndNoSecret() throws Exception {
        Path output = machine.folder.resolve("debug");
        server.ok(
                "operator",
                "debug",
                "-duration=1s",
                "-token=" + SECRET,
                "-server-id=ser",
                "-node-id=" + node.substring(0, 3),
                "-output=" + output);

        List<Path> files;
        try (Stream<Path> all = Files.walk(output)) {
            files = all.filter(Files::isRegularFile).toList();
        }
        for (Path each : files)
            assertThat(new String(Files.readAllBytes(each), UTF_8))
                    .as("%s", each)
                    .doesNotContain(SECRET);
        Path bundle = output.resolve(output.relativize(files.getFirst()).getName(0));
        assertThat(bundle.resolve("interval/0000/jobs.json")).content().contains("\"web\"");
        assertThat(bundle.resolve("server/server.global/threads_0000.txt"))
                .content()
                .contains("LeaderLoop");
        assertThat(bundle.resolve("server/server.global/agent-host.json"))
                .content()
                .contains("<redacted>");
        assertThat(RecordingFile.readAllEvents(bundle.resolve("server/server.global/profile_0000.jfr")))
                .extracting(event -> event.getEventType().getName())
                .doesNotContain("jdk.InitialEnvironmentVariable", "jdk.InitialSystemProperty", "jdk.JVMInformation");
        assertThat(bundle.resolve("errors.txt"))
                .content()
                .contains("client/" + node + "/profile_0000.jfr", "enable_debug");
    }
}
