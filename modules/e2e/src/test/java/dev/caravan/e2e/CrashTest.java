package dev.caravan.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.model.Id;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.view.AllocationStub;
import dev.caravan.model.view.JobStub;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CrashTest extends OnAMachine {
    @Test
    void killedAgentKeepsItsJobsAndTakesItsTaskBack() throws Exception {
        RunningAgent agent = machine.agent("solo", RunningAgent.SERVER + RunningAgent.client(""))
                .start()
                .withNodes(1);
        Path starts = machine.folder.resolve("starts");
        agent.run(Machine.job("keeper", "service", "echo $$ >> " + starts + "; exec sleep 600", "", ""));
        Id allocation =
                agent.allocations("keeper", 1, ClientStatus.RUNNING).getFirst().id();
        long pid = Machine.until(
                "the task's ID", () -> Long.parseLong(Files.readString(starts).strip()), _ -> true);
        agent.run(Machine.job("last", "batch", "true", "count = 0", ""));

        agent.kill();
        assertThat(ProcessHandle.of(pid)).isPresent();
        agent.start().withNodes(1);

        assertThat(agent.list("/v1/jobs", JobStub.class))
                .extracting(JobStub::id)
                .containsExactly("keeper", "last");
        agent.ok("job", "stop", "keeper");
        assertThat(agent.allocations("keeper", 1, ClientStatus.COMPLETE)
                        .getFirst()
                        .id())
                .isEqualTo(allocation);
        assertThat(Files.readAllLines(starts)).hasSize(1);
    }

    @Test
    void workMovesOffAKilledClientAndLogsComeThroughAnyAgent() throws Exception {
        RunningAgent server = machine.agent(
                        "server",
                        RunningAgent.SERVER + "server { min_heartbeat_ttl = \"4s\"  heartbeat_grace = \"4s\" }")
                .start();
        String client = RunningAgent.client("servers = [\"127.0.0.1:%d\"]".formatted(server.rpcPort));
        Map<String, RunningAgent> clients = Map.of(
                "a",
                machine.agent("a", client).start(),
                "b",
                machine.agent("b", client).start());
        server.withNodes(2);
        server.run(Machine.job("web", "service", "echo on $NOMAD_ALLOC_ID; exec sleep 600", "", ""));
        AllocationStub first =
                server.allocations("web", 1, ClientStatus.RUNNING).getFirst();
        RunningAgent other = clients.get(first.nodeName().equals("a") ? "b" : "a");
        Machine.until(
                "the log through another client",
                () -> other.ok("alloc", "logs", first.id().toString()).equals("on " + first.id() + "\n"));

        clients.get(first.nodeName()).kill();
        server.allocations("web", 1, ClientStatus.LOST);
        assertThat(server.allocations("web", 1, ClientStatus.RUNNING).getFirst().nodeName())
                .isNotEqualTo(first.nodeName());
    }

    @Test
    void pretendNodesCarryADeploymentThrough() throws Exception {
        RunningAgent server = machine.agent("server", RunningAgent.SERVER).start();
        machine.spawn("simulate", List.of("simulate", "-servers=127.0.0.1:" + server.rpcPort, "-nodes=20", "-racks=4"));
        server.withNodes(20);
        machine.write("web.hcl", Machine.job("web", "service", "true", "count = 40", ""));
        assertThat(server.ok("job", "run", "web.hcl")).contains("Deployment completed successfully");
        assertThat(server.allocations("web", 40, ClientStatus.RUNNING).stream()
                        .map(AllocationStub::nodeName)
                        .distinct())
                .hasSize(20);
    }
}
