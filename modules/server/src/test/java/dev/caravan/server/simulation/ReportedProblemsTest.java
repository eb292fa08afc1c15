package dev.caravan.server.simulation;

import static dev.caravan.server.simulation.TestJob.block;
import static dev.caravan.server.simulation.TestJob.job;
import static dev.caravan.server.simulation.TestJob.service;
import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.deployment.Deployment;
import dev.caravan.model.node.Node;
import dev.caravan.state.command.DeploymentCommand;
import dev.caravan.state.command.EvaluationCommand;
import dev.caravan.state.command.NodeCommand;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What users have reported against Nomad. {@link DeploymentTest} has two more, and the node's tests the rest. */
class ReportedProblemsTest {
    private static final String CANARY = "canary = 1; healthy_deadline = \"20s\"; progress_deadline = \"30s\"";

    private final SimulatedCluster cluster = SimulatedCluster.withNodes(2);

    private void runTwoGroups(String release, String otherRelease) {
        TestJob other = service("web").release(otherRelease).count(2).update(CANARY);
        cluster.run(service("web").release(release).count(2).update(CANARY).inJob(other.asGroup("h")));
    }

    @Test
    void severalHealthyGroupsArePromotedAfterTheProgressDeadline() {
        runTwoGroups("v1", "v1");
        cluster.advanceSeconds(5);
        runTwoGroups("v2", "v2");
        for (String group : List.of("g", "h")) {
            cluster.advanceSeconds(120);
            cluster.elect();
            cluster.submit(new DeploymentCommand.PromoteDeployment(
                    cluster.deployment("web").id(), List.of(group)));
        }
        cluster.advanceSeconds(10);
        assertThat(cluster.deployment("web").status()).isEqualTo(Deployment.Status.SUCCESSFUL);
        assertThat(cluster.liveVersions("web")).containsExactly(1L, 1L, 1L, 1L);
    }

    @Test
    void oneUnhealthyGroupEndsTheDeploymentAtItsDeadlineWhoeverLeads() {
        runTwoGroups("v1", "v1");
        cluster.advanceSeconds(5);
        runTwoGroups("v2", "hang");
        cluster.advanceSeconds(29);
        cluster.elect();
        cluster.settle();
        assertThat(cluster.deployment("web").status()).isEqualTo(Deployment.Status.RUNNING);
        cluster.advanceSeconds(1);
        assertThat(cluster.deployment("web").statusDescription()).isEqualTo("Failed due to progress deadline");
    }

    @Test
    void launchesKeepTheirLocalTimeThoughLeadersChangeAroundEachAndSummerTimeBegins() {
        cluster.skip(Duration.between(cluster.now(), Instant.parse("2030-03-29T12:00:00Z")));
        cluster.run(job("batch", "daily")
                .inJob(block("periodic", "crons = [\"0 9 * * *\"]; time_zone = \"Europe/Berlin\"")));
        List<Instant> times = Stream.of("2030-03-30T08:00:00Z", "2030-03-31T07:00:00Z", "2030-04-01T07:00:00Z")
                .map(Instant::parse)
                .toList();
        for (int day = 0; day < times.size(); day++) {
            // A leader takes over a second before the time, at it, and a second after.
            cluster.skip(Duration.between(cluster.now(), times.get(day).plusSeconds(day - 1L)));
            for (int i = 0; i < 3; i++) {
                cluster.elect();
                cluster.advanceSeconds(1);
            }
            assertThat(cluster.job("daily").lastLaunch()).isEqualTo(times.get(day));
        }
        assertThat(cluster.state()
                        .childrenOf(SimulatedCluster.key("daily"))
                        .map(child -> child.job().id()))
                .containsExactlyElementsOf(times.stream()
                        .map(time -> "daily/periodic-" + time.getEpochSecond())
                        .toList());
    }

    @Test
    void togglingEligibilityDoesNotRerunFinishedBatchWork() {
        cluster.run(job("batch", "work").count(2));
        cluster.run(job("sysbatch", "patch"));
        cluster.advanceSeconds(5);
        for (SimulatedNode node : cluster.nodes) {
            cluster.submit(new NodeCommand.SetNodeEligibility(node.id(), Node.Eligibility.INELIGIBLE));
            for (String job : List.of("work", "patch"))
                cluster.submit(new EvaluationCommand.EvaluateJob(SimulatedCluster.key(job), false));
            cluster.submit(new NodeCommand.SetNodeEligibility(node.id(), Node.Eligibility.ELIGIBLE));
            for (String job : List.of("work", "patch"))
                cluster.submit(new EvaluationCommand.EvaluateJob(SimulatedCluster.key(job), false));
        }
        assertThat(cluster.state().allocations().all())
                .hasSize(4)
                .allMatch(each -> each.clientStatus() == ClientStatus.COMPLETE);
    }
}
