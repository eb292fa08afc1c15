package dev.caravan.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.caravan.integrations.consul.Caller;
import dev.caravan.integrations.consul.ConsulClient;
import dev.caravan.integrations.consul.ConsulConfig;
import dev.caravan.integrations.http.Call;
import dev.caravan.model.codec.Document;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** A Consul agent on free loopback ports, which keeps its data over a restart. It skips the test where there is none. */
final class RealConsul implements AutoCloseable {
    final ConsulConfig config;
    private final ConsulClient client;
    private final ProcessBuilder command;
    private Process process;

    RealConsul(Path folder) throws Exception {
        Optional<Path> program = Stream.concat(
                        Stream.ofNullable(System.getenv("CONSUL_BINARY")).map(Path::of),
                        Stream.of(System.getenv("PATH").split(":", -1)).map(each -> Path.of(each, "consul")))
                .filter(Files::isExecutable)
                .findFirst();
        assumeTrue(program.isPresent(), "set CONSUL_BINARY, or put consul on the PATH");
        int http = freePort();
        String settings = """
                disable_update_check = true
                performance { raft_multiplier = 1 }
                ports { http = %d  server = %d  serf_lan = %d  serf_wan = -1  dns = -1 }
                """.formatted(http, freePort(), freePort());
        command = new ProcessBuilder(
                        program.get().toString(),
                        "agent",
                        "-server",
                        "-bootstrap",
                        "-node=c1",
                        "-bind=127.0.0.1",
                        "-data-dir=" + folder,
                        "-hcl=" + settings)
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD);
        config = ConsulConfig.at("127.0.0.1:" + http);
        client = new ConsulClient(config);
        start();
    }

    void start() throws Exception {
        process = command.start();
        TestNode.until(() -> {
            try {
                return !get("/v1/catalog/service/consul").items().isEmpty();
            } catch (IOException _) {
                assertThat(process.isAlive()).as("Consul runs").isTrue();
                return false;
            }
        });
    }

    void kill() {
        process.destroyForcibly().onExit().join();
    }

    Document get(String path) throws IOException, InterruptedException {
        return client.call(Call.get(path), Caller.AGENT).json();
    }

    void put(String path, Object body) throws IOException, InterruptedException {
        client.call(Call.put(path).json(body), Caller.AGENT);
    }

    /** The agent's service of that name; empty if there is none. */
    Document service(String name) throws IOException, InterruptedException {
        Document all = get("/v1/agent/services");
        return all.names().stream()
                .map(all::at)
                .filter(each -> each.at("Service").text().equals(name))
                .findFirst()
                .orElse(new Document(null));
    }

    @Override
    public void close() {
        client.close();
        kill();
    }

    private static int freePort() throws IOException {
        try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }
}
