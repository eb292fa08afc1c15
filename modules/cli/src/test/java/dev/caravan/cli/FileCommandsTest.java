package dev.caravan.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.hcl.function.FileAccess;
import dev.caravan.hcl.source.Source;
import dev.caravan.jobspec.JobFile;
import dev.caravan.jobspec.Variables;
import dev.caravan.model.admission.Admission;
import dev.caravan.model.codec.JsonCodec;
import dev.caravan.model.job.Job;
import dev.caravan.model.validation.JobValidator;
import dev.caravan.model.validation.Problems;
import dev.caravan.model.variable.Variable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FileCommandsTest {
    private static final String INVALID = "job \"web\" {\n  type = \"daemon\"\n}\n";

    @TempDir
    Path folder;

    private Shell shell;

    @BeforeEach
    void start() throws IOException {
        shell = new Shell(new CannedAgent());
    }

    @AfterEach
    void stop() throws IOException {
        shell.close();
    }

    @Test
    void anAgentThatIsGoneIsOneLineAndValidateDoesWithout() throws IOException {
        shell.agent.close();
        assertThat(shell.run("status").err()).hasLineCount(1).contains(shell.agent.address());
        shell.input = INVALID;
        Shell.Result result = shell.run("validate", "-");
        assertThat(result.status()).isEqualTo(1);
        assertThat(result.err()).contains("<stdin>:2:", "daemon");
    }

    @Test
    void theServersObjectionsGetTheirPlacesInTheFile() {
        Job job = JobFile.parseHcl(
                        Source.of("f", INVALID), new JobFile.Options(Variables.NONE, FileAccess.from(folder)))
                .job();
        Problems problems = JobValidator.check(Admission.admit(job), JobValidator.Settings.DEFAULT);
        problems.error("namespace", "only the server knows this");
        shell.agent.reply("PUT /v1/jobs", 400, problems.errorText());
        shell.input = INVALID;
        assertThat(shell.run("run", "-").err()).contains("<stdin>:2:", "only the server knows this");
    }

    @Test
    void theFilesNamespaceWinsOverTheEnvironments() {
        shell.environment.put("NOMAD_NAMESPACE", "shell");
        shell.input = "job \"web\" {}";
        shell.run("run", "-");
        assertThat(shell.lastRequest().target()).isEqualTo("/v1/jobs?namespace=shell");
        shell.input = "job \"web\" { namespace = \"file\" }";
        shell.run("run", "-");
        assertThat(shell.lastRequest().target()).isEqualTo("/v1/jobs?namespace=file");
    }

    @ParameterizedTest
    @ValueSource(strings = {"-short", "-short=false", "-connect"})
    void exampleJobsAreValidAndTidy(String flag) throws IOException {
        String file = folder.resolve("example.hcl").toString();
        shell.agent.close();
        assertThat(shell.run("init", flag, file).status()).isZero();
        assertThat(shell.run("validate", file).out()).contains("validation successful");
        assertThat(shell.run("fmt", "-check", file).status()).isZero();
        assertThat(shell.run("init", file).err()).contains("already exists");
    }

    @Test
    void examplePoolsAndVariablesSayTheSameInBothFormats() {
        for (String format : List.of("hcl", "json")) {
            String pool = folder.resolve("pool." + format).toString();
            shell.run("node", "pool", "init", "-out", format, pool);
            shell.run("node", "pool", "apply", "-json=" + format.equals("json"), pool);
            String spec = folder.resolve("spec." + format).toString();
            shell.run("var", "init", "-out", format, spec);
            shell.run("var", "put", "a", "@" + spec);
        }
        List<String> bodies =
                shell.agent.requests().stream().map(CannedAgent.Request::body).toList();
        assertThat(bodies).hasSize(4);
        assertThat(bodies.subList(0, 2)).isEqualTo(bodies.subList(2, 4));
    }

    @Test
    void aNamespacesFileKeepsItsLimits() {
        shell.input = """
                name = "a"
                capabilities { enabled_task_drivers = ["docker"] }
                node_pool_config { default = "gpu" }
                """;
        shell.run("namespace", "apply", "-description=d", "-");
        assertThat(shell.lastRequest().body())
                .contains("\"EnabledTaskDrivers\":[\"docker\"]", "\"Default\":\"gpu\"", "\"Description\":\"d\"");
    }

    @ParameterizedTest
    @ValueSource(strings = {"hcl", "json"})
    void aVariableComesBackAsItWasPrinted(String format) {
        Map<String, String> items = Map.of("a.b", "two\r\nlines \"${x}\" $${y} %{z} \\ é", "for", "");
        shell.agent.reply(
                "GET /v1/var/app/db",
                200,
                JsonCodec.writeString(
                        Map.of("Namespace", "default", "Path", "app/db", "ModifyIndex", 7, "Items", items)));
        shell.input = shell.run("var", "get", "-out", format, "app/db").out();
        shell.run("var", "put", "-");
        assertThat(shell.lastRequest().target()).isEqualTo("/v1/var/app/db?namespace=default&cas=7");
        assertThat(JsonCodec.read(Variable.class, shell.lastRequest().body()).items())
                .isEqualTo(items);
    }

    @Test
    void fmtGoesOnPastABrokenFile() throws IOException {
        Files.writeString(folder.resolve("a.hcl"), "a = {");
        Files.writeString(folder.resolve("b.hcl"), "b=1\r\n");
        assertThat(shell.run("fmt", folder.toString()).status()).isEqualTo(1);
        assertThat(folder.resolve("b.hcl")).content().isEqualTo("b = 1\r\n");
    }

    @Test
    void planDrawsTheDiffAndQuotesTheCommandToRun() {
        shell.replies("PUT /v1/job/web/plan", """
                {'JobModifyIndex':4,'Annotations':{'DesiredTGUpdates':{'g':{'Place':1}}},
                 'Diff':{'Type':'Edited','ID':'web','TaskGroups':[{'Type':'Edited','Name':'g','Updates':{'create':1},
                  'Fields':[{'Type':'Edited','Name':'Count','Old':'1','New':'2','Annotations':['forces create']}],
                  'Objects':[{'Type':'Edited','Name':'Update','Fields':[
                   {'Type':'Added','Name':'Canary','New':'1'},{'Type':'None','Name':'MaxParallel','New':'1'}]}],
                  'Tasks':[{'Type':'Added','Name':'t','Fields':[{'Type':'Added','Name':'Driver','New':'exec'}]}]}]}}""");
        shell.input = "variable \"v\" {}\njob \"web\" {}";
        Shell.Result result = shell.run("plan", "-var", "v=it's", "-");
        assertThat(result.status()).isEqualTo(1);
        assertThat(result.out())
                .contains("caravan job run -check-index 4 '-var=v=it'\\''s' -")
                .startsWith("""
                +/- Job: "web"
                +/- Task Group: "g" (1 create)
                  +/- Count: "1" => "2" (forces create)
                  +/- Update {
                    + Canary:      "1"
                      MaxParallel: "1"
                      }
                  + Task: "t"

                """);
        assertThat(shell.run("plan", "-verbose", "-var", "v=1", "-").out()).contains("+ Driver: \"exec\"");
    }
}
