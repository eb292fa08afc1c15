package dev.caravan.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.cli.output.Terminal;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CompletionTest {
    private Shell shell;

    @BeforeEach
    void start() throws IOException {
        shell = new Shell(new CannedAgent());
    }

    @AfterEach
    void stop() throws IOException {
        shell.close();
    }

    private List<String> complete(String line) {
        shell.environment.put("COMP_LINE", line);
        Shell.Result result = shell.run();
        assertThat(result.err()).isEmpty();
        return result.out().lines().toList();
    }

    @Test
    void commandsAndFlagsComeFromTheHelp() {
        assertThat(complete("caravan mi")).containsExactly("migrate");
        assertThat(complete("caravan node pool ")).contains("apply", "list");
        assertThat(complete("nomad plan -ver")).containsExactly("-verbose");
        assertThat(complete("caravan agent --dev-c")).containsExactly("--dev-connect", "--dev-consul");
        assertThat(complete("caravan job run ")).isEmpty();
        assertThat(complete("caravan nonsense ")).isEmpty();
        assertThat(shell.agent.requests()).isEmpty();
    }

    @Test
    void idsComeFromTheAgentThatTheLineNames() {
        shell.replies("PUT /v1/search", "{'Matches':{'jobs':['web','w$(id)']}}");
        shell.environment.put("NOMAD_ADDR", "nowhere");
        String address = "-address " + shell.agent.address();

        assertThat(complete("caravan job stop " + address + " -namespace=team -purge one w"))
                .containsExactly("web");
        assertThat(shell.lastRequest().target()).contains("namespace=team");
        assertThat(shell.lastRequest().body()).contains("\"jobs\"");
        for (var kind : Map.of("alloc logs", "allocs", "node drain", "nodes").entrySet()) {
            complete("caravan " + kind.getKey() + " " + address + " ");
            assertThat(shell.lastRequest().body()).contains(kind.getValue());
        }
    }

    @Test
    void aRefusalIsSilent() {
        assertThat(complete("caravan job status w")).isEmpty();
    }

    @Test
    void aCommandThatInheritsTheVariableStillRuns() {
        shell.environment.put("COMP_LINE", "other ");
        assertThat(shell.run("version").out()).startsWith("Caravan");
    }

    @Test
    void onlyATerminalGetsColourAndNotUnderNoColor() {
        assertThat(shell.run("nonsense").err()).doesNotContain("\033");
        shell.attended = new Terminal.Attended(true, true, true);
        assertThat(shell.run("nonsense").err()).contains("\033");
        shell.environment.put("NO_COLOR", "1");
        assertThat(shell.run("nonsense").err()).doesNotContain("\033");
    }
}
