package dev.caravan.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.cli.client.Call;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.codec.JsonCodec;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.net.http.WebSocketHandshakeException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class ExecTest extends OnAMachine {
    @Test
    void commandsReachATaskThroughAnyAgentAndEndWithTheirUser() throws Exception {
        RunningAgent server = machine.agent("server", RunningAgent.SERVER).start();
        String joins = "servers = [\"127.0.0.1:%d\"]\n".formatted(server.rpcPort);
        machine.agent("worker", RunningAgent.client(joins + "node_class = \"worker\""))
                .start();
        RunningAgent other = machine.agent("other", RunningAgent.client(joins)).start();
        server.withNodes(2);
        server.run(Machine.job(
                "ops",
                "service",
                "exec sleep 600",
                "constraint {\nattribute = \"${node.class}\"\nvalue = \"worker\"\n}",
                "action \"greet\" {\ncommand = \"/bin/echo\"\nargs = [\"hi\"]\n}"));
        String id = server.allocations("ops", 1, ClientStatus.RUNNING)
                .getFirst()
                .id()
                .toString();

        assertThat(other.cli(
                        "alloc",
                        "exec",
                        id,
                        "/bin/sh",
                        "-c",
                        "cat; seq 200000 | tail -c 1000000; echo oops >&2; exit 3"))
                .matches(done -> done.status() == 3
                        && done.out().length() == 1_000_000
                        && done.err().equals("oops\n"));
        assertThat(other.ok("action", "-job=ops", "-alloc=" + id, "greet")).isEqualTo("hi\n");
        assertThat(other.cli("alloc", "exec", id, "no-such-program").err()).contains("no-such-program");

        Path pid = machine.folder.resolve("pid");
        String command = JsonCodec.writeString(List.of("/bin/sh", "-c", "echo $$ > " + pid + "; exec sleep 600"));
        URI uri = URI.create("%s/v1/client/allocation/%s/exec?task=t&ws_handshake=true&command=%s"
                .formatted(other.address().replace("http", "ws"), id, Call.escape(command)));
        try (HttpClient browser = HttpClient.newHttpClient()) {
            Function<String, WebSocket> openFrom = origin -> browser.newWebSocketBuilder()
                    .header("Origin", origin)
                    .buildAsync(uri, new WebSocket.Listener() {})
                    .join();
            assertThatThrownBy(() -> openFrom.apply(server.address()))
                    .cause()
                    .isInstanceOfSatisfying(
                            WebSocketHandshakeException.class,
                            refusal -> assertThat(refusal.getResponse().statusCode())
                                    .isEqualTo(403));
            WebSocket socket = openFrom.apply(other.address());
            try {
                socket.sendText("{\"version\": 1, \"auth_token\": \"\"}", true).join();
                Machine.until("the command", () -> Files.readString(pid).endsWith("\n"));
            } finally {
                socket.abort();
            }
            Machine.until(
                    "the command's end",
                    () -> ProcessHandle.of(Long.parseLong(Files.readString(pid).strip()))
                            .isEmpty());
        }
    }

    @Test
    void nodeMayForbidCommands() throws Exception {
        RunningAgent agent = machine.agent(
                        "solo", RunningAgent.SERVER + RunningAgent.client("disable_remote_exec = true"))
                .start()
                .withNodes(1);
        agent.run(Machine.job("ops", "service", "exec sleep 600", "", ""));
        agent.allocations("ops", 1, ClientStatus.RUNNING);

        assertThat(agent.cli("alloc", "exec", "-job", "ops", "/bin/true").err()).contains("disable_remote_exec");
    }
}
