package dev.caravan.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.cli.output.Terminal;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CommandLineTest {
    private Shell shell;

    @BeforeEach
    void start() throws IOException {
        shell = new Shell(Training.cannedAgent());
    }

    @AfterEach
    void stop() throws IOException {
        shell.close();
    }

    @Test
    void everyTrainedCommandSucceeds() throws IOException {
        Training.trainCommands();
    }

    @Test
    void everyCommandHasHelp() {
        assertThat(commandsWithHelp("")).hasSizeGreaterThan(60);
    }

    private List<String> commandsWithHelp(String command) {
        Shell.Result help = shell.run((command + " -h").strip().split(" "));
        assertThat(help.status()).isZero();
        assertThat(help.out()).startsWith("Usage: caravan" + command);
        if (!help.out().contains("Subcommands:")) return List.of(command);
        return Pattern.compile("(?m)^ {4}(\\S+)")
                .matcher(help.out())
                .results()
                .map(match -> command + " " + match.group(1))
                .filter(child -> !child.equals(" agent"))
                .flatMap(child -> commandsWithHelp(child).stream())
                .toList();
    }

    @Test
    void misspeltCommandsAndFlagsGetASuggestion() {
        assertThat(shell.run("statsu").status()).isEqualTo(127);
        assertThat(shell.run("job", "statsu").err()).contains("Did you mean \"status\"?");
        Shell.Result flag = shell.run("job", "run", "-detatch", "x");
        assertThat(flag.status()).isEqualTo(1);
        assertThat(flag.err()).contains("-detatch", "Did you mean \"-detach\"?");
    }

    @Test
    void flagsTakeOneOrTwoDashesAndTheirValueInEitherPlace() {
        shell.run("job", "dispatch", "--meta=a=b=c", "-meta", "d=é", "-detach=true", "--", "example");
        assertThat(shell.lastRequest().body()).contains("\"Meta\":{\"a\":\"b=c\",\"d\":\"é\"}");
    }

    @Test
    void badValuesAndLateFlagsAreExplained() {
        assertThat(shell.run("job", "run", "-check-index=x", "f").err()).contains("\"x\" for -check-index");
        assertThat(shell.run("job", "run", "-check-index").err()).contains("needs an argument");
        assertThat(shell.run("job", "run", "f", "-detach").err()).contains("Flags go before");
        assertThat(shell.run("job", "plan", "-bogus").status()).isEqualTo(255);
    }

    @Test
    void aFlagBeatsOurVariableWhichBeatsNomads() {
        shell.environment.putAll(Map.of("NOMAD_NAMESPACE", "a", "CARAVAN_NAMESPACE", "b", "NOMAD_TOKEN", "secret"));
        shell.run("job", "status");
        assertThat(shell.lastRequest().target()).isEqualTo("/v1/jobs?namespace=b");
        assertThat(shell.lastRequest().headers()).containsEntry("X-Nomad-Token", "secret");
        shell.run("job", "status", "-namespace", "c d");
        assertThat(shell.lastRequest().target()).isEqualTo("/v1/jobs?namespace=c%20d");
    }

    @Test
    void aJobsIdStaysOneSegmentOfThePath() {
        shell.run("job", "status", "a/b?c");
        assertThat(shell.agent.requests().getFirst().target()).isEqualTo("/v1/job/a%2Fb%3Fc");
    }

    @Test
    void flagsThatExcludeEachOtherAreRefusedBeforeAnythingIsSent() {
        assertThat(shell.run("acl", "token", "create", "-json", "-t", "{{.}}").err())
                .contains("cannot be used together");
        assertThat(shell.run("operator", "raft", "remove-peer", "-peer-id=a", "-peer-address=b:1")
                        .err())
                .contains("cannot be used together");
        assertThat(shell.agent.requests()).isEmpty();
    }

    @Test
    void aBrokenTemplateDoesNotLoseTheFirstToken() {
        shell.replies("PUT /v1/acl/bootstrap", "{'SecretID':'only-once','Type':'management'}");
        Shell.Result result = shell.run("acl", "bootstrap", "-t", "{{.Secret}}");
        assertThat(result.out()).contains("only-once");
        assertThat(result.status()).isEqualTo(1);
    }

    @Test
    void simulateChecksItsFlagsBeforeItDials() {
        assertThat(shell.run("simulate", "-racks=0").err()).contains("at least 1");
        assertThat(shell.run("simulate", "-servers=a b").err()).contains("-servers");
        assertThat(shell.run("simulate", "-ca-cert=x").err()).contains("go together");
    }

    @Test
    void aMalformedTokenIsNotShown() {
        assertThat(shell.run("job", "status", "-token", "top\nsecret").err())
                .contains("X-Nomad-Token")
                .doesNotContain("secret");
    }

    @Test
    void colorsAreOnlyForATerminal() {
        assertThat(shell.run("job", "status", "example").out()).doesNotContain("\033");
        shell.attended = new Terminal.Attended(true, true, true);
        assertThat(shell.run("job", "status", "example").out()).contains("\033[1mSummary");
        assertThat(shell.run("job", "status", "-no-color", "example").out()).doesNotContain("\033");
    }

    @Test
    void aClosedPipeEndsACommandQuietly() {
        OutputStream closed = new OutputStream() {
            @Override
            public void write(int value) throws IOException {
                throw new IOException("Broken pipe");
            }
        };
        var err = new ByteArrayOutputStream();
        Terminal terminal = new Terminal(InputStream.nullInputStream(), closed, err, Map.of(), Terminal.Attended.NONE);
        assertThat(Main.run(terminal, List.of("version"))).isEqualTo(141);
        assertThat(err.size()).isZero();
    }

    @Test
    void templatesTellAMisspeltFieldFromAMissingKey() {
        assertThat(shell.run("alloc", "status", "-t", "{{.TaskStates.redis.State}} {{.TaskStates.x}}", "11")
                        .out())
                .isEqualTo("running <no value>\n");
        assertThat(shell.run("alloc", "status", "-t", "{{.Nope}}", "11").err()).contains("Nope");
    }

    @Test
    void jsonKeepsFieldsThatTheCommandsDoNotKnow() {
        shell.replies("GET /v1/node/pools", "[{'Name':'a','Novel':1}]");
        assertThat(shell.run("node", "pool", "list", "-json").out()).contains("\"Novel\": 1");
        assertThat(shell.run("node", "pool", "list", "-t", "{{range .}}{{.Novel}}{{end}}")
                        .out())
                .isEqualTo("1\n");
    }

    @Test
    void anOddNumberOfDigitsStillPicksOneId() {
        assertThat(shell.run("eval", "status", "111").status()).isZero();
        assertThat(shell.agent.requests().getFirst().target()).endsWith("prefix=11");
        assertThat(shell.run("eval", "status", "112").err()).contains("No evaluation(s)");
    }

    @Test
    void stoppingByPrefixAsksFirst() {
        shell.input = "n\n";
        assertThat(shell.run("job", "stop", "exam").out()).contains("Stop the job \"example\"?");
        assertThat(shell.agent.requests()).noneMatch(request -> request.method().equals("DELETE"));
    }
}
