package dev.caravan.node;

import static dev.caravan.node.TestJobs.allocation;
import static dev.caravan.node.TestJobs.job;
import static dev.caravan.node.TestJobs.task;
import static dev.caravan.node.TestNode.IDLE;
import static dev.caravan.node.TestNode.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.model.alloc.AllocReport;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.job.Job;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class ConsulTest {
    private static final String SECOND = "1000000000";

    @TempDir
    Path folder;

    private RealConsul consul;
    private TestNode rig;

    @BeforeEach
    void start() throws Exception {
        consul = new RealConsul(folder.resolve("consul"));
        rig = new TestNode(folder, config -> config.withConsul(consul.config));
    }

    @AfterEach
    void stop() throws IOException {
        if (rig != null) rig.close();
        if (consul != null) consul.close();
    }

    @Test
    void scriptCheckDecidesHealthAndRestartsItsTask() throws Exception {
        Path well = folder.resolve("well");
        String services = """
                'Migrate': {'MinHealthyTime': 1}, 'RestartPolicy': {'Attempts': 100, 'Delay': 1},
                'Services': [{'Name': 'web', 'Meta': {'job': '${NOMAD_JOB_ID}'}, 'Checks': [{'Type': 'script', 'TaskName': 't',
                  'Command': '/bin/sh', 'Args': ['-c', 'test -e %s || exit 2'], 'Interval': %s, 'Timeout': %s0,
                  'CheckRestart': {'Limit': 1}}]}],""".formatted(well, SECOND, SECOND);
        Allocation web = rig.server.assign(allocation(job("service", services, task("t", IDLE, ""))));

        AllocReport restarted = rig.server.awaitReport(
                web, report -> report.taskStates().get("t").restarts() > 0);
        assertThat(restarted.health()).isNull();
        assertThat(restarted.services()).isEmpty();
        assertThat(consul.service("web").at("Meta", "job").text()).isEqualTo("j");
        assertThat(rig.node().profile().attributes()).containsEntry("unique.consul.name", "c1");
        Files.createFile(well);
        assertThat(rig.server
                        .awaitReport(web, report -> report.health() != null)
                        .health()
                        .healthy())
                .isTrue();
    }

    @Test
    void servicesOutliveBothAgentsAndGoWithTheirAllocation() throws Exception {
        Job job = job(
                "service",
                "'Services': [{'Name': 'web', 'Tags': ['a'], 'EnableTagOverride': true}],",
                task("t", IDLE, ""));
        Allocation web = rig.server.assign(allocation(job));
        until(() -> consul.service("web").value() != null);
        rig.server.awaitStatus(web, ClientStatus.RUNNING);
        String id = consul.service("web").at("ID").text();
        consul.put("/v1/agent/service/register", Map.of("ID", id, "Name", "web", "Tags", List.of("primary")));
        // As if Nomad shared this Consul agent.
        consul.put("/v1/agent/service/register", Map.of("ID", "_nomad-client-x", "Name", "nomad-client"));
        consul.put("/v1/agent/service/register", Map.of("ID", "_nomad-task-x", "Name", "theirs"));

        rig.stop();
        rig.start();
        until(() -> consul.service("web").at("Meta", "external-source").text().equals("nomad"));
        assertThat(consul.service("web").at("Tags").texts()).containsExactly("primary");

        consul.kill();
        rig.server.stop(web);
        rig.server.awaitStatus(web, ClientStatus.COMPLETE);
        rig.node().collectAll();
        rig.server.remove(web);
        rig.stop();
        rig.start();
        assertThat(rig.node().profile().attributes()).containsKey("consul.version");
        consul.start();
        until(() -> consul.service("web").value() == null);
        assertThat(consul.service("theirs").value()).isNotNull();
    }

    @Test
    void runningTasksGoOnAndNewOnesWaitWhileConsulIsAway() throws Exception {
        String template = "'Templates': [{'DestPath': 'local/out', 'ChangeMode': 'noop', 'EmbeddedTmpl':"
                + " '{{ key `a/b` }} {{ tree `a` | explode | toJSON }} {{ range service `consul|any` }}{{ .Node }}{{ end }}"
                + "{{ with (node `gone`).Node }}!{{ end }}'}],";
        Allocation reader = rig.server.assign(allocation(job("service", "", task("t", IDLE, template))));
        rig.server.awaitReport(
                reader, report -> TestNode.events(report).toString().contains("kv.block(a/b)"));
        consul.put("/v1/kv/a/b", 1);
        rig.awaitFile(reader, "t/local/out", "1 {\"b\":\"1\"} c1");
        rig.server.awaitStatus(reader, ClientStatus.RUNNING);

        consul.kill();
        Allocation late =
                rig.server.assign(allocation(job("service", "'Services': [{'Name': 'late'}],", task("t", IDLE, ""))));
        AllocReport waiting = rig.server.awaitReport(
                late, report -> TestNode.events(report).toString().contains("cannot reach Consul"));
        assertThat(waiting.status()).isEqualTo(ClientStatus.PENDING);
        consul.start();
        rig.server.awaitStatus(late, ClientStatus.RUNNING);
        consul.put("/v1/kv/a/b", 2);
        rig.awaitFile(reader, "t/local/out", "2 {\"b\":\"2\"} c1");
        assertThat(rig.server
                        .awaitStatus(reader, ClientStatus.RUNNING)
                        .taskStates()
                        .get("t")
                        .restarts())
                .isZero();
    }
}
