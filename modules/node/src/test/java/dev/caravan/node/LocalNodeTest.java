package dev.caravan.node;

import static dev.caravan.node.TestJobs.allocation;
import static dev.caravan.node.TestJobs.job;
import static dev.caravan.node.TestJobs.task;
import static dev.caravan.node.TestNode.IDLE;
import static dev.caravan.node.TestNode.events;
import static dev.caravan.node.TestNode.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.caravan.model.Bytes;
import dev.caravan.model.Id;
import dev.caravan.model.alloc.AllocReport;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.job.Job;
import dev.caravan.node.allocation.LocalAllocation;
import dev.caravan.node.files.Frame;
import dev.caravan.node.files.Frames;
import dev.caravan.node.files.Position;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class LocalNodeTest extends OnANode {
    private static final String NO_RESTART = "'RestartPolicy': {'Attempts': 0},";
    private static final String GATE = "until [ -e go ]; do sleep 0.05; done; ";

    @Test
    void taskRunsWithItsEnvironmentAndIsReportedThoughAConnectionBreaks() throws Exception {
        String more =
                "'Env': {'WHERE': '${meta.rack} ${A} ${unknown}', 'A': 'a'}, 'Meta': {'my-key': 'v'}, 'DispatchPayload': {'File': 'in'},";
        Job job = job(
                "batch",
                "",
                task("t", "echo $WHERE $NOMAD_META_MY_KEY ${NOMAD_ADDR_http} $${PWD##*/} $(cat local/in)", more));
        server.loseNextReports();

        Allocation allocation = server.assign(allocation(job.withPayload(Bytes.ofUtf8("payload")), 8080));

        assertThat(events(server.awaitStatus(allocation, ClientStatus.COMPLETE)))
                .last()
                .isEqualTo("Terminated: Exit Code: 0");
        rig.awaitOutput(allocation, "r7 a ${unknown} v 127.0.0.1:8080 t payload\n");
        server.remove(allocation);
        until(() -> !Files.exists(rig.file(allocation, "")));
    }

    @Test
    void restartedAgentTakesBackWhatRunsAndReportsWhatEndedMeanwhile() throws Exception {
        Allocation steady = server.assign(allocation(job("service", "", task("t", "echo up; " + IDLE, ""))));
        Allocation brief =
                server.assign(allocation(job("batch", NO_RESTART, task("t", GATE + "echo bye; exit 3", ""))));
        server.awaitStatus(steady, ClientStatus.RUNNING);
        server.awaitStatus(brief, ClientStatus.RUNNING);
        Id id = rig.node().id();

        rig.stop();
        Files.createFile(rig.file(brief, "t/go"));
        rig.awaitOutput(brief, "bye\n");
        rig.start();

        assertThat(events(server.awaitStatus(brief, ClientStatus.FAILED))).contains("Terminated: Exit Code: 3");
        assertThat(rig.node().id()).isEqualTo(id);
        server.stop(steady);
        assertThat(events(server.awaitStatus(steady, ClientStatus.COMPLETE)))
                .contains("Terminated: Exit Code: 130, Signal: 2");
        rig.awaitOutput(steady, "up\n");
    }

    @Test
    void restoredServersHearAgainOfWhatHasEnded() throws Exception {
        Allocation kept = server.assign(allocation(job("batch", "", task("t", "true", ""))));
        Allocation deleted = server.assign(allocation(job("batch", NO_RESTART, task("t", "exit 3", ""))));
        AllocReport report = server.awaitStatus(kept, ClientStatus.COMPLETE);
        server.awaitStatus(deleted, ClientStatus.FAILED);
        until(() -> !rig.node().session().isUnacknowledged(kept.id())
                && !rig.node().session().isUnacknowledged(deleted.id()));
        rig.node().collect(deleted.id());

        server.forgetReports();

        assertThat(server.awaitStatus(kept, ClientStatus.COMPLETE)).isEqualTo(report);
        server.awaitStatus(deleted, ClientStatus.FAILED);
        assertThat(rig.node().allocation(deleted.id())).isEmpty();
    }

    @Test
    void successorWaitsUntilThePortsHolderHasExited() throws Exception {
        String lingering = "trap '" + GATE + "exit' INT; echo up; " + IDLE;
        Allocation old = server.assign(
                allocation(job("service", "", task("t", lingering, "'KillTimeout': 30000000000,")), 8080));
        rig.awaitOutput(old, "up\n");

        server.stop(old);
        Allocation heir = server.assign(allocation(job("service", "", task("t", IDLE, "")), 8080));

        assertThat(events(server.awaitStatus(heir, ClientStatus.PENDING)))
                .containsExactly("Received: Task received by client");
        Files.createFile(rig.file(old, "t/go"));
        server.awaitStatus(heir, ClientStatus.RUNNING);
    }

    @Test
    void taskThatCannotRunSaysWhy() throws Exception {
        Map<String, String> causes = Map.of(
                task("t", "true", "'Vault': {},"), "Vault is not enabled on this node",
                task("t", "echo ${NOMAD_NO_SUCH}", ""), "NOMAD_NO_SUCH",
                task("t", "true", "'User': 'no-such-user',"), "Driver Failure: user \"no-such-user\"");

        for (Map.Entry<String, String> cause : causes.entrySet()) {
            Allocation allocation = server.assign(allocation(job("batch", "", cause.getKey())));
            assertThat(events(server.awaitStatus(allocation, ClientStatus.FAILED)))
                    .anyMatch(event -> event.contains(cause.getValue()));
        }
    }

    @Test
    void taskIsSignalledRestartedAndMeasuredInPlace() throws Exception {
        Allocation allocation = server.assign(
                allocation(job("service", NO_RESTART, task("t", "trap 'echo hup' HUP; echo up; " + IDLE, ""))));
        rig.awaitOutput(allocation, "up\n");
        server.awaitStatus(allocation, ClientStatus.RUNNING);
        LocalAllocation local = rig.local(allocation);

        assertThatThrownBy(() -> local.signal("t", "SIGHUPP")).hasMessageContaining("SIGHUPP");
        assertThatThrownBy(() -> rig.node().collect(allocation.id())).hasMessageContaining("not eligible");
        assertThat(local.stats("").resourceUsage().memoryStats().rss()).isPositive();
        assertThat(rig.node().hostStats().memory().used()).isPositive();
        local.signal("", "SIGHUP");
        rig.awaitOutput(allocation, "up\nhup\n");
        local.restart("t");
        rig.awaitOutput(allocation, "up\nhup\nup\n");
    }

    @Test
    void followedLogEndsWithItsTask() throws Exception {
        Allocation allocation =
                server.assign(allocation(job("batch", "", task("t", "echo first; " + GATE + "echo last", ""))));
        server.awaitStatus(allocation, ClientStatus.RUNNING);

        var text = new StringBuilder();
        try (Frames frames = rig.local(allocation).logs("t", "stdout", Position.START, true)) {
            Files.createFile(rig.file(allocation, "t/go"));
            for (Frame frame = frames.next(); frame != null; frame = frames.next())
                text.append(frame.data().toUtf8());
        }

        assertThat(text).hasToString("first\nlast\n");
    }

    @Test
    void checksDecideHealthAndRestartWhatFailsThem() throws Exception {
        var status = new AtomicInteger(200);
        HttpServer web = HttpServer.create(
                new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0, "/health", exchange -> {
                    exchange.sendResponseHeaders(status.get(), -1);
                    exchange.close();
                });
        web.start();
        try {
            String group = NO_RESTART + """
                    'Update': {'MinHealthyTime': 1000000},
                    'Services': [{'Name': 'web', 'Provider': 'nomad', 'PortLabel': 'http', 'Tags': ['${meta.rack}'],
                      'Checks': [{'Name': 'alive', 'Type': 'http', 'Path': '/health', 'Interval': 100000000,
                        'Timeout': 60000000000, 'CheckRestart': {'Limit': 2, 'Grace': 1}}]}],""";
            Allocation placed = allocation(
                    job("service", group, task("t", IDLE, "")), web.getAddress().getPort());
            Allocation allocation = server.assign(placed.withDeploymentId(placed.id()));

            AllocReport healthy = server.awaitReport(allocation, report -> report.health() != null);
            assertThat(healthy.health().healthy()).isTrue();
            assertThat(healthy.services().getFirst().tags()).containsExactly("r7");

            status.set(503);
            AllocReport failed =
                    server.awaitReport(allocation, report -> report.status().hasEnded());
            assertThat(events(failed)).contains("Restart Signaled: healthcheck: check \"alive\" unhealthy");
            assertThat(failed.services()).isEmpty();
        } finally {
            web.stop(0);
        }
    }

    @Test
    void secretHoldsItsTaskBackUntilItExists() throws Exception {
        String more = "'Secrets': [{'Name': 'db', 'Provider': 'nomad', 'Path': 'app/db'}],";
        Allocation allocation =
                server.assign(allocation(job("batch", "", task("t", "echo ${secret.db.password}", more))));

        server.awaitReport(allocation, report -> events(report).contains("Secret: Missing: variable app/db"));
        rig.setVariable("app/db", Map.of("password", "sesame"));

        rig.awaitOutput(allocation, "sesame\n");
    }

    @Test
    void metadataChangesReachTheServerAndSurviveARestart() throws Exception {
        var changes = new HashMap<>(Map.of("tier", "gold"));
        changes.put("rack", null);

        rig.node().applyMetadata(changes);

        server.awaitProfile(profile -> profile.meta().equals(Map.of("tier", "gold")));
        rig.stop();
        rig.start();
        assertThat(rig.node().metadata().dynamic()).isEqualTo(changes);
    }
}
