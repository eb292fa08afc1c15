package dev.caravan.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.cli.output.Terminal;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MonitorTest {
    private static final String ROLLBACK = "99999999-2222-3333-4444-555555555555";

    private Shell shell;

    @BeforeEach
    void start() throws IOException {
        shell = new Shell(new CannedAgent());
        shell.input = "job \"web\" {}";
        shell.replies("PUT /v1/jobs", "{'EvalID':'$ID'}");
        shell.replies("GET /v1/evaluation/$ID/allocations", "[]");
    }

    @AfterEach
    void stop() throws IOException {
        shell.close();
    }

    private void deployment(String... states) {
        shell.replies("GET /v1/evaluation/$ID", "{'ID':'$ID','Status':'complete','DeploymentID':'$ID'}");
        for (String state : states) shell.replies("GET /v1/deployment/$ID", "{'ID':'$ID','JobID':'web'," + state + "}");
    }

    @Test
    void runWaitsForTheSchedulerByBlockingQueries() {
        String pending = "{'ID':'$ID','Status':'pending'}";
        shell.replies("GET /v1/evaluation/$ID", pending, pending, "{'ID':'$ID','Status':'complete'}");
        Shell.Result result = shell.run("run", "-");
        assertThat(result.status()).isZero();
        assertThat(result.out()).contains("Evaluation \"11111111\" finished with status \"complete\"");
        assertThat(shell.agent.requests()).anyMatch(request -> request.target().endsWith("?index=3"));
    }

    @Test
    void runExitsWithTwoAndSaysWhyWhenThereIsNoRoom() {
        shell.replies("GET /v1/evaluation/$ID", """
                {'ID':'$ID','Status':'complete','BlockedEval':'$ID',
                 'FailedTGAllocs':{'g':{'NodesEvaluated':1,'CoalescedFailures':2,'DimensionExhausted':{'cpu':1}}}}""");
        Shell.Result result = shell.run("run", "-");
        assertThat(result.status()).isEqualTo(2);
        assertThat(result.out()).contains("failed to place 3 allocations", "Dimension \"cpu\" exhausted on 1 nodes");
    }

    @Test
    void aPipeGetsEachStateOfADeploymentOnce() {
        deployment("'Status':'running'", "'Status':'running'", "'Status':'successful'");
        Shell.Result result = shell.run("run", "-");
        assertThat(result.status()).isZero();
        assertThat(result.out())
                .containsOnlyOnce("= running")
                .containsOnlyOnce("= successful")
                .doesNotContain("\033");
    }

    @Test
    void aTerminalGetsOnePictureRedrawn() {
        deployment("'Status':'running'", "'Status':'successful'");
        shell.attended = new Terminal.Attended(true, true, true);
        String out = shell.run("run", "-no-color", "-").out();
        String first = out.substring(out.indexOf("\033[?7l"), out.indexOf("\033[?7h"));
        assertThat(out).contains("\033[" + first.lines().count() + "F\033[J", "✓ Deployment \"11111111\" successful");
    }

    @Test
    void runFailsEvenIfTheRollbackSucceeds() {
        deployment("'Status':'failed','StatusDescription':'Failed - rolling back to job version 0'");
        String rollback = "{'ID':'" + ROLLBACK + "','Status':'successful','CreateIndex':9}";
        shell.replies("GET /v1/job/web/deployment", rollback);
        shell.replies("GET /v1/deployment/" + ROLLBACK, rollback);
        Shell.Result result = shell.run("run", "-");
        assertThat(result.status()).isEqualTo(1);
        assertThat(result.out()).contains("= 99999999", "= successful");
    }

    @Test
    void waitingOutlastsAnAgentThatIsTooBusy() {
        shell.agent.reply("GET /v1/job/web/outcome", 429, "this agent has too many requests in hand: try again");
        shell.replies("GET /v1/job/web/outcome", "{'JobID':'web','Status':'complete'}");
        assertThat(shell.run("run", "-wait", "-").status()).isZero();
    }

    @Test
    void theNextLaunchIsToldInEveryZoneThatAJobMayName() {
        for (String zone : List.of("Local", "EST", "Europe/Berlin")) {
            shell.input = "job \"web\" {\nperiodic {\ncrons = [\"@daily\"]\ntime_zone = \"%s\"\n}\n}".formatted(zone);
            assertThat(shell.run("run", "-detach", "-").out()).as(zone).contains("next launch time");
        }
    }

    @Test
    void aDrainIsOverOnlyWhenWhatItStoppedHasEnded() {
        shell.replies("GET /v1/nodes", "[{'ID':'$ID'}]");
        shell.replies("PUT /v1/node/$ID/drain", "{}");
        shell.replies("GET /v1/node/$ID", "{'ID':'$ID'}");
        String allocation = "[{'ID':'$ID','DesiredTransition':{},'DesiredStatus':'%s','ClientStatus':'%s'}]";
        shell.replies(
                "GET /v1/node/$ID/allocations",
                allocation.formatted("run", "running"),
                allocation.formatted("stop", "running"),
                allocation.formatted("stop", "complete"));
        assertThat(shell.run("node", "drain", "-enable", Shell.ID).out())
                .containsSubsequence("draining", "status running -> complete", "have stopped");
    }
}
