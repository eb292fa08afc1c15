package dev.caravan.node;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.caravan.model.JobKey;
import dev.caravan.model.alloc.AllocReport;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.session.Answer;
import dev.caravan.model.session.Query;
import dev.caravan.model.variable.Variable;
import dev.caravan.model.variable.VariableMetadata;
import dev.caravan.node.allocation.LocalAllocation;
import dev.caravan.node.allocation.RemoteDisks;
import dev.caravan.node.config.NodeConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.UnaryOperator;

/** A real node, with real processes, that talks to a {@link FakeServer}. */
final class TestNode implements AutoCloseable {
    static final String IDLE = "while :; do sleep 0.05; done";

    final FakeServer server = new FakeServer();
    volatile RemoteDisks disks = (_, _) -> {
        throw new IOException("its node is down");
    };
    private final NodeConfig config;
    private LocalNode node;

    TestNode(Path folder) throws IOException {
        this(folder, UnaryOperator.identity());
    }

    TestNode(Path folder, UnaryOperator<NodeConfig> change) throws IOException {
        config = change.apply(NodeConfig.defaults(folder))
                .with()
                .networking(new NodeConfig.Networking("lo", "", 0, 20_000, 32_000, List.of()))
                .meta(Map.of("rack", "r7"))
                .plugins(Map.of("raw_exec", Map.of("enabled", true)))
                .options(Map.of("driver.allowlist", "raw_exec"))
                .cgroupParent("")
                .build();
        start();
    }

    LocalNode node() {
        return node;
    }

    void start() throws IOException {
        node = LocalNode.open(config, server.servers());
        node.connect(_ -> {}, (id, out) -> disks.copy(id, out), (connection, _) -> {
            try (connection) {
                connection.write(UTF_8.encode("hello"));
            }
        });
    }

    void stop() throws IOException {
        node.close();
    }

    Path file(Allocation allocation, String path) {
        return config.allocFolder().resolve(allocation.id() + "/" + path);
    }

    LocalAllocation local(Allocation allocation) {
        return node.allocation(allocation.id()).orElseThrow();
    }

    void awaitFile(Allocation allocation, String path, String text) throws Exception {
        Path file = file(allocation, path);
        until(() -> Files.exists(file) && Files.readString(file).equals(text));
    }

    void awaitOutput(Allocation allocation, String text) throws Exception {
        awaitFile(allocation, "alloc/logs/t.stdout.0", text);
    }

    void setVariable(String path, Map<String, String> items) {
        var metadata = new VariableMetadata("default", path, null, 1, Instant.EPOCH, 1, Instant.EPOCH);
        server.answer(
                new Query.VariableAt("default", path, new Query.Reader(new JobKey("default", "j"), "g", "t")),
                new Answer.MaybeVariable(new Variable(metadata, items)));
    }

    static void until(Callable<Boolean> condition) throws Exception {
        while (!condition.call()) Thread.sleep(20);
    }

    static List<String> events(AllocReport report) {
        return report.taskStates().get("t").events().stream()
                .map(event -> event.type() + ": " + event.displayMessage())
                .toList();
    }

    /** Ends whatever still runs, as an agent in dev mode does. */
    @Override
    public void close() throws IOException {
        node.close();
        LocalNode.open(config.withDevMode(true), server.servers()).close();
        server.close();
    }
}
