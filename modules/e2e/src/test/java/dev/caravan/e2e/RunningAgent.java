package dev.caravan.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.linux.Signal;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.codec.JsonCodec;
import dev.caravan.model.node.Node;
import dev.caravan.model.view.AllocationStub;
import dev.caravan.model.view.JobBodies;
import dev.caravan.model.view.NodeStub;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** One agent process, with its API and the CLI pointed at it. */
final class RunningAgent {
    static final String SERVER = "server {\n enabled = true\n bootstrap_expect = 1\n}\n";

    record Response(int status, Map<String, List<String>> headers, String body) {
        String header(String name) {
            return headers.getOrDefault(name, List.of("")).getFirst();
        }
    }

    final int rpcPort;
    final int gossipPort;
    private final Machine machine;
    private final String name;
    private final int httpPort;
    private final List<String> arguments = new ArrayList<>(List.of("agent"));
    private Process process;

    RunningAgent(Machine machine, String name, String config, List<String> flags) throws IOException {
        this.machine = machine;
        this.name = name;
        httpPort = machine.freePort();
        rpcPort = machine.freePort();
        gossipPort = machine.freePort();
        String common = """
                name      = "%s"
                bind_addr = "127.0.0.1"
                ports { http = %d  rpc = %d  serf = %d }
                advertise { http = "127.0.0.1"  rpc = "127.0.0.1"  serf = "127.0.0.1" }
                """.formatted(name, httpPort, rpcPort, gossipPort);
        arguments.addAll(flags);
        arguments.add("-config=" + machine.write(name + ".hcl", common + config));
    }

    /** The configuration of a client that runs only raw_exec. */
    static String client(String settings) {
        return """
                client {
                  enabled           = true
                  network_interface = "lo"
                  cpu_total_compute = 4000
                  memory_total_mb   = 4096
                  options           = { "driver.allowlist" = "raw_exec" }
                  %s
                }
                plugin "raw_exec" { config { enabled = true } }
                """.formatted(settings);
    }

    /** @param wrapper a command to start it under */
    RunningAgent start(String... wrapper) throws IOException {
        process = machine.spawn(name, arguments, wrapper);
        return this;
    }

    RunningAgent withNodes(int count) {
        Machine.until(
                count + " ready nodes",
                () -> list("/v1/nodes", NodeStub.class).stream()
                                .filter(node -> node.status() == Node.Status.READY)
                                .count()
                        == count);
        return this;
    }

    void kill() throws InterruptedException {
        machine.rememberDescendants(process);
        process.destroyForcibly().waitFor();
    }

    /** Sends SIGTERM, and returns the exit status. */
    int stop() throws InterruptedException {
        machine.rememberDescendants(process);
        process.destroy();
        return exitStatus();
    }

    void hangUp() {
        Signal.SIGHUP.sendTo((int) process.pid());
    }

    int exitStatus() throws InterruptedException {
        assertThat(process.waitFor(Machine.PATIENCE)).as("the agent ends").isTrue();
        return process.exitValue();
    }

    Duration cpuTime() {
        return process.info().totalCpuDuration().orElseThrow();
    }

    String log() throws IOException {
        return Files.readString(machine.folder.resolve(name + ".log"));
    }

    String address() {
        return "http://127.0.0.1:" + httpPort;
    }

    static Response fetch(String method, String url, String body) throws IOException {
        var connection = (HttpURLConnection) URI.create(url).toURL().openConnection();
        connection.setRequestMethod(method);
        connection.setReadTimeout((int) Machine.PATIENCE.toMillis());
        if (!body.isEmpty()) {
            connection.setDoOutput(true);
            connection.getOutputStream().write(body.getBytes(UTF_8));
        }
        int status = connection.getResponseCode();
        try (InputStream in = status < 400 ? connection.getInputStream() : connection.getErrorStream()) {
            return new Response(
                    status, connection.getHeaderFields(), in == null ? "" : new String(in.readAllBytes(), UTF_8));
        }
    }

    Response request(String method, String path, String body) throws IOException {
        return fetch(method, address() + path, body);
    }

    /** The body of a reply that must be a success. */
    String call(String method, String path, Object body) throws IOException {
        Response response = request(method, path, body == null ? "" : JsonCodec.writeString(body));
        if (response.status() / 100 != 2) throw new IOException(method + " " + path + ": " + response);
        return response.body();
    }

    <T> T get(String path, Class<T> type) throws IOException {
        return JsonCodec.read(type, call("GET", path, null));
    }

    <T> List<T> list(String path, Class<T> type) throws IOException {
        return JsonCodec.readList(type, call("GET", path, null).getBytes(UTF_8));
    }

    void run(String hcl) throws IOException {
        Object job = JsonCodec.read(Object.class, call("PUT", "/v1/jobs/parse", new JobBodies.Parse(hcl, "", true)));
        call("PUT", "/v1/jobs", Map.of("Job", job));
    }

    /** Waits until exactly so many of a job's allocations have a status. */
    List<AllocationStub> allocations(String job, int count, ClientStatus status) {
        return Machine.until(
                "%d %s allocations of %s".formatted(count, status, job),
                () -> list("/v1/job/" + job + "/allocations", AllocationStub.class).stream()
                        .filter(each -> each.clientStatus() == status)
                        .toList(),
                found -> found.size() == count);
    }

    Machine.Output cli(String... words) throws IOException, InterruptedException {
        return machine.cli(Map.of("CARAVAN_ADDR", address()), words);
    }

    /** The output of a command that must succeed. */
    String ok(String... words) throws IOException, InterruptedException {
        Machine.Output output = cli(words);
        assertThat(output.status()).as("%s: %s", List.of(words), output).isZero();
        return output.out();
    }
}
