package dev.caravan.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.agent.config.AgentConfig;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.codec.JsonCodec;
import dev.caravan.model.deployment.Deployment;
import dev.caravan.model.job.Job;
import dev.caravan.model.view.JobView;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ExamplesTest extends OnAMachine {
    private static String example(String name) {
        return Machine.ROOT.resolve("examples").resolve(name).toString();
    }

    private static String announcedAddress(RunningAgent agent, String job) {
        Pattern line = Pattern.compile("Job \"" + job + "\" is running at (http://\\S+)");
        return Machine.until("the address of " + job, () -> line.matcher(agent.log()), Matcher::find)
                .group(1);
    }

    private static void answers(String url, String body) {
        Machine.until(
                url + " to say " + body,
                () -> RunningAgent.fetch("GET", url, "").body(),
                (body + "\n")::equals);
    }

    @Test
    void helloAnswersAtThePrintedAddressUntilTheAgentIsStopped() throws Exception {
        RunningAgent agent = machine.dev("-job", example("hello.nomad.hcl"));
        String address = announcedAddress(agent, "hello");
        answers(address, "Hello from hello.web[0]");
        assertThat(agent.ok("alloc", "logs", "-job", "hello")).startsWith("listening on 127.0.0.1:");

        assertThat(agent.stop()).isZero();
        assertThatThrownBy(() -> RunningAgent.fetch("GET", address, "")).isInstanceOf(IOException.class);
        assertThat(agent.log()).doesNotContain("[ERROR]");
    }

    @Test
    void proxyFollowsACanaryRollout() throws Exception {
        String app = example("canary-proxy/app.nomad.hcl");
        RunningAgent agent = machine.dev("-job", app, "-job", example("canary-proxy/proxy.nomad.hcl"));
        String proxy = announcedAddress(agent, "proxy");
        answers(proxy, "version 1");
        Machine.until(
                "a stable version",
                () -> agent.get("/v1/job/app", JobView.class).stable());

        agent.ok("job", "run", "-detach", "-var", "version=2", app);
        answers(proxy + "/canary", "version 2");
        assertThat(RunningAgent.fetch("GET", proxy, "").body()).isEqualTo("version 1\n");

        Machine.until(
                "a healthy canary",
                () -> agent.get("/v1/job/app/deployment", Deployment.class)
                                .taskGroups()
                                .get("web")
                                .healthyAllocs()
                        == 1);
        agent.ok("job", "promote", "app");
        agent.allocations("app", 2, ClientStatus.COMPLETE);
        answers(proxy, "version 2");
        Machine.until(
                "no canary",
                () -> RunningAgent.fetch("GET", proxy + "/canary", "").status() == 503);
    }

    @Test
    void everyJobPlansAndEveryAgentConfigurationLoads() throws Exception {
        RunningAgent agent = machine.dev();
        agent.ok("volume", "create", example("database/data.volume.hcl"));
        List<Path> files;
        try (Stream<Path> all = Files.walk(Machine.ROOT.resolve("examples"))) {
            files = all.filter(file -> file.toString().endsWith(".nomad.hcl")).toList();
        }
        assertThat(files).hasSizeGreaterThan(8);
        for (Path file : files) {
            Job job = JsonCodec.read(
                    Job.class, agent.call("PUT", "/v1/jobs/parse", Map.of("JobHCL", Files.readString(file))));
            assertThat(agent.call("PUT", "/v1/job/" + job.id() + "/plan", Map.of("Job", job, "Diff", true)))
                    .as(file.toString())
                    .contains("\"Type\":\"Added\"");
        }
        for (String role : List.of("server", "client")) {
            String file = example("three-servers/" + role + ".hcl");
            assertThat(AgentConfig.fromArguments(
                                    List.of("-config", file, "-bind", "127.0.0.2", "-data-dir", "/tmp/caravan"), "")
                            .warnings())
                    .noneMatch(warning -> warning.contains("no effect"));
        }
    }

    /** Nomad's own example job has such a block. */
    @Test
    void taskWithAnIdentityBlockGetsItsToken() throws Exception {
        RunningAgent agent = machine.dev();
        machine.write(
                "job.hcl", Machine.job("named", "batch", "test -n \"$NOMAD_TOKEN\"", "", "identity { env = true }"));
        assertThat(agent.ok("job", "run", "job.hcl")).doesNotContain("Warning");
        agent.allocations("named", 1, ClientStatus.COMPLETE);
    }
}
