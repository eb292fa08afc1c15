package dev.caravan.node;

import static dev.caravan.node.TestJobs.allocation;
import static dev.caravan.node.TestJobs.hook;
import static dev.caravan.node.TestJobs.job;
import static dev.caravan.node.TestJobs.task;
import static dev.caravan.node.TestNode.IDLE;
import static dev.caravan.node.TestNode.events;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.model.alloc.AllocReport;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.alloc.Intent;
import dev.caravan.model.alloc.RestartRequest;
import dev.caravan.model.service.CheckStatus;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The node's side of run limits, paced restarts and check results. */
class LimitsAndTurnsTest extends OnANode {

    @Test
    void workThatHangsFailsAtItsLimitAndItsCleanUpStillRuns() throws Exception {
        Allocation allocation = server.assign(allocation(job(
                "batch",
                "'MaxRunDuration': 1500000000,",
                task("t", IDLE, ""),
                task("after", "echo done", hook("poststop", false)))));

        AllocReport report = server.awaitStatus(allocation, ClientStatus.FAILED);

        assertThat(events(report)).contains("Killing: Exceeded max_run_duration of 1.5s");
        rig.awaitFile(allocation, "alloc/logs/after.stdout.0", "done\n");
    }

    @Test
    void aPacedRestartWaitsForItsTurnAcrossAnAgentRestartAndKeepsItUntilItsCheckPasses() throws Exception {
        rig.setVariable("app", Map.of("v", "1"));
        String template =
                "'Templates': [{'EmbeddedTmpl': '{{ with nomadVar `app` }}{{ .v }}{{ end }}', 'DestPath': 'local/v', 'Splay': 0, 'ChangeMaxParallel': 1}],";
        String group = """
                'Update': {'MinHealthyTime': 1000000},
                'Services': [{'Name': 'web', 'Provider': 'nomad', 'PortLabel': 'http',
                              'Checks': [{'Type': 'tcp', 'Interval': 3600000000000, 'Timeout': 30000000000}]}],""";
        InetSocketAddress address;
        Allocation allocation;
        RestartRequest request;
        try (var listening = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
            address = (InetSocketAddress) listening.getLocalSocketAddress();
            allocation = server.assign(
                    allocation(job("service", group, task("t", "cat local/v; " + IDLE, template)), address.getPort()));
            rig.awaitOutput(allocation, "1");
            server.awaitReport(
                    allocation,
                    report -> report.status() == ClientStatus.RUNNING && checked(report, CheckStatus.PASSING));
            rig.setVariable("app", Map.of("v", "2"));
            request = server.awaitReport(allocation, report -> report.restartRequest() != null)
                    .restartRequest();

            rig.stop();
            server.forgetReports();
            rig.start();
            AllocReport first = server.awaitReport(allocation, _ -> true);
            assertThat(checked(first, CheckStatus.PASSING)).isTrue();
            assertThat(first.restartRequest()).isNotNull();
            rig.awaitOutput(allocation, "1");
        }

        server.assign(allocation
                .withIntent(Intent.RUN.withRestartTurn(requireNonNull(request).since()))
                .withAllocModifyIndex(2));
        rig.awaitOutput(allocation, "12");
        assertThat(server.awaitReport(allocation, report -> checked(report, CheckStatus.FAILING))
                        .restartRequest())
                .isNotNull();

        try (var _ = new ServerSocket(address.getPort(), 50, address.getAddress())) {
            server.awaitReport(
                    allocation, report -> report.restartRequest() == null && checked(report, CheckStatus.PASSING));
        }
    }

    private static boolean checked(AllocReport report, CheckStatus status) {
        return report.services().stream().anyMatch(service -> service.checkStatus() == status);
    }
}
