package dev.caravan.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.codec.JsonCodec;
import dev.caravan.model.variable.VariableMetadata;
import dev.caravan.model.view.ClusterBodies;
import dev.caravan.model.view.JobStub;
import dev.caravan.model.view.NodeStub;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ClusterTest extends OnAMachine {

    private final List<RunningAgent> servers = new ArrayList<>();

    private RunningAgent startServer(String name) throws IOException {
        String join = servers.isEmpty() ? "" : "\"127.0.0.1:" + servers.getFirst().gossipPort + "\"";
        String config = """
            server {
              enabled          = true
              bootstrap_expect = 3
              server_join { retry_join = [%s] }
            }
            autopilot { cleanup_dead_servers = false }
            """.formatted(join);
        RunningAgent server = machine.agent(name, config).start();
        servers.add(server);
        return server;
    }

    private RunningAgent leaderSeenBy(RunningAgent asked) {
        return Machine.until(
                "a leader",
                () -> {
                    String address = asked.get("/v1/status/leader", String.class);
                    return servers.stream()
                            .filter(server -> address.endsWith(":" + server.rpcPort))
                            .findFirst()
                            .orElseThrow();
                },
                _ -> true);
    }

    private static void set(RunningAgent agent, String path) {
        Machine.until(
                "a write of " + path,
                () -> agent.call("PUT", "/v1/var/" + path, Map.of("Items", Map.of("k", path))) != null);
    }

    private static List<String> variables(RunningAgent agent) {
        return Machine.until("the variables", () -> agent.list("/v1/vars", VariableMetadata.class), _ -> true).stream()
                .map(VariableMetadata::path)
                .toList();
    }

    @Test
    void survivesItsLeaderIsRestoredAndComesBackFromALostQuorum() throws Exception {
        for (String name : List.of("s1", "s2", "s3")) startServer(name);
        RunningAgent first = leaderSeenBy(servers.getFirst());
        List<RunningAgent> rest =
                servers.stream().filter(server -> server != first).toList();
        RunningAgent client = machine.agent(
                        "client",
                        RunningAgent.client("servers = [\"127.0.0.1:%d\"]".formatted(rest.getFirst().rpcPort)))
                .start()
                .withNodes(1);
        Machine.until("a job", () -> {
            client.run(Machine.job("web", "service", "echo hello; exec sleep 600", "", ""));
            return true;
        });
        String allocation = client.allocations("web", 1, ClientStatus.RUNNING)
                .getFirst()
                .id()
                .toString();
        set(client, "saved");
        Machine.until(
                "a snapshot",
                () -> rest.getFirst()
                                .cli("operator", "snapshot", "save", "backup.snap")
                                .status()
                        == 0);
        set(rest.getLast(), "later");

        first.kill();
        for (RunningAgent survivor : rest) {
            assertThat(variables(survivor)).containsExactly("later", "saved");
            Machine.until(
                    "the task's log",
                    () -> survivor.call("GET", "/v1/client/fs/cat/" + allocation + "?path=alloc/logs/t.stdout.0", null),
                    "hello\n"::equals);
        }
        Machine.until(
                "a restore",
                () -> client.cli("operator", "snapshot", "restore", "backup.snap")
                                .status()
                        == 0);
        assertThat(variables(rest.getLast())).containsExactly("saved");

        RunningAgent last = leaderSeenBy(rest.getFirst());
        set(last, "last");
        var self = Machine.until(
                        "the peers",
                        () -> last.get("/v1/operator/raft/configuration", ClusterBodies.RaftConfiguration.class),
                        _ -> true)
                .servers()
                .stream()
                .filter(server -> server.address().endsWith(":" + last.rpcPort))
                .findFirst()
                .orElseThrow();
        for (RunningAgent survivor : rest) survivor.kill();
        machine.write(
                self.node().replace(".global", "") + "/server/raft/peers.json",
                JsonCodec.writeString(List.of(Map.of("id", self.id(), "address", self.address()))));
        last.start();
        assertThat(variables(last)).containsExactly("last", "saved");
        assertThat(client.allocations("web", 1, ClientStatus.RUNNING).getFirst().id())
                .hasToString(allocation);
        assertThat(last.call(
                        "GET",
                        "/v1/node/"
                                + last.list("/v1/nodes", NodeStub.class)
                                        .getFirst()
                                        .id(),
                        null))
                .doesNotContain("heartbeat missed");
    }

    @Test
    void regionsKeepTheirOwnJobsAndForwardToEachOther() throws Exception {
        RunningAgent east = machine.agent("east", "region = \"east\"\n" + RunningAgent.SERVER)
                .start();
        RunningAgent west = machine.agent("west", "region = \"west\"\n" + RunningAgent.SERVER)
                .start();
        Machine.until(
                "the join",
                () -> east.call("PUT", "/v1/agent/join?address=127.0.0.1:" + west.gossipPort, null),
                reply -> reply.contains("\"num_joined\":1"));

        east.run(Machine.job("far", "batch", "true", "", "").replace("type =", "region = \"west\"\ntype ="));
        assertThat(east.list("/v1/jobs", JobStub.class)).isEmpty();
        assertThat(east.list("/v1/jobs?region=west", JobStub.class))
                .extracting(JobStub::id)
                .containsExactly("far");
        assertThat(west.request("GET", "/v1/jobs?region=north", "").body())
                .isEqualTo("No path to region \"north\": the regions are east, west");
    }
}
