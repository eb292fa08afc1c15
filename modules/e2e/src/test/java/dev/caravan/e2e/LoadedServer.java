package dev.caravan.e2e;

import dev.caravan.cli.client.ApiClient;
import dev.caravan.cli.client.Connection;
import dev.caravan.cli.client.TlsSettings;
import dev.caravan.model.version.JobSummary;
import dev.caravan.model.view.NodeStub;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** A server with pretend nodes, and a client of its API that keeps its connection, for benchmarks. */
record LoadedServer(RunningAgent agent, ApiClient api, Process fleet) {
    private static final String SECURE = """
            acl { enabled = true }
            tls {
              http                   = true
              rpc                    = true
              verify_server_hostname = true
              verify_https_client    = true
              ca_file                = "nomad-agent-ca.pem"
              cert_file              = "global-server-nomad.pem"
              key_file               = "global-server-nomad-key.pem"
            }
            """;

    /** @param secure with mutual TLS and ACLs, and a token that is not a management one */
    static LoadedServer start(Machine machine, boolean secure, int nodes, String... fleetFlags) throws Exception {
        List<String> simulate = new ArrayList<>(List.of("simulate", "-nodes=" + nodes));
        simulate.addAll(List.of(fleetFlags));
        TlsSettings tls = TlsSettings.NONE;
        if (secure) {
            machine.cli(Map.of(), "tls", "ca", "create");
            for (String role : List.of("-server", "-client")) machine.cli(Map.of(), "tls", "cert", "create", role);
            String stem = machine.folder + "/global-client-nomad";
            tls = new TlsSettings(
                    machine.folder + "/nomad-agent-ca.pem", "", stem + ".pem", stem + "-key.pem", "", false);
            simulate.addAll(List.of(
                    "-ca-cert=" + tls.caCert(), "-client-cert=" + tls.clientCert(), "-client-key=" + tls.clientKey()));
        }
        RunningAgent agent = machine.agent(
                        secure ? "secure" : "plain",
                        RunningAgent.SERVER + "limits { rpc_max_conns_per_client = 0 }\n" + (secure ? SECURE : ""))
                .start();
        String address = secure ? agent.address().replace("http:", "https:") : agent.address();
        TlsSettings shown = tls;
        Function<String, ApiClient> as = token -> new ApiClient(new Connection(address, token, "", shown), "", "");
        Machine.until(
                "a leader",
                () -> !as.apply("").at("/v1/status/leader").get(String.class).isEmpty());
        ApiClient api = as.apply(secure ? limitedToken(as) : "");
        simulate.add("-servers=127.0.0.1:" + agent.rpcPort);
        Process fleet = machine.spawn("fleet", simulate);
        Machine.until(
                "the fleet",
                () -> Files.readString(machine.folder.resolve("fleet.log")).contains("have joined")
                        && api.at("/v1/nodes").list(NodeStub.class).size() == nodes);
        return new LoadedServer(agent, api, fleet);
    }

    private static String limitedToken(Function<String, ApiClient> as) {
        ApiClient root = as.apply(secretOf(as.apply("").at("/v1/acl/bootstrap").put()));
        root.at("/v1/acl/policy/work")
                .put(Map.of(
                        "Name", "work", "Rules", "namespace \"*\" { policy = \"write\" }\nnode { policy = \"read\" }"));
        return secretOf(root.at("/v1/acl/token").put(Map.of("Type", "client", "Policies", List.of("work"))));
    }

    private static String secretOf(dev.caravan.cli.client.Response reply) {
        return String.valueOf(((Map<?, ?>) reply.tree()).get("SecretID"));
    }

    /** Returns once the last is placed. */
    void place(String prefix, int jobs, int count) {
        var task = Map.of(
                "Name",
                "t",
                "Driver",
                "raw_exec",
                "Config",
                Map.of("command", "true"),
                "Resources",
                Map.of("CPU", 10, "MemoryMB", 16));
        var group = Map.of("Name", "g", "Count", count, "Tasks", List.of(task), "Update", Map.of("MaxParallel", 0));
        for (int i = 0; i < jobs; i++)
            api.at("/v1/jobs").put(Map.of("Job", Map.of("ID", prefix + i, "TaskGroups", List.of(group))));
        api.at("/v1/job/{}/summary", prefix + (jobs - 1)).watch(reply -> {
            JobSummary.Group counts = reply.as(JobSummary.class).summary().get("g");
            return counts.starting() + counts.running() == count;
        });
    }

    Duration cpuOf(Runnable work) {
        Duration before = agent.cpuTime();
        work.run();
        return agent.cpuTime().minus(before);
    }
}
