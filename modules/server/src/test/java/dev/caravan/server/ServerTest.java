package dev.caravan.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.cluster.LogConfig;
import dev.caravan.cluster.membership.ClusterConfig;
import dev.caravan.cluster.membership.JoinPlan;
import dev.caravan.model.variable.VariableKey;
import dev.caravan.protocol.RpcServer;
import dev.caravan.server.watch.WatchKey;
import dev.caravan.state.Feature;
import dev.caravan.state.State;
import dev.caravan.text.HostPort;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A server on its real log. */
public class ServerTest {
    private static final VariableKey KEY = new VariableKey("default", "app/db");

    @TempDir
    Path folder;

    private Server open(long snapshotAfterCommands) throws IOException {
        return open(folder, ServerSettings.DEFAULT, snapshotAfterCommands, new RpcServer());
    }

    public static Server open(Path folder, ServerSettings settings, long snapshotAfterCommands, RpcServer rpc)
            throws IOException {
        var config = new LogConfig(
                folder.resolve("raft"),
                "127.0.0.1:1",
                true,
                1 << 20,
                snapshotAfterCommands,
                0,
                LogConfig.ELECTION_TIMEOUT);
        HostPort any = new HostPort("127.0.0.1", 0);
        var alone = new ClusterConfig(
                "alone.global",
                "global",
                "dc1",
                folder,
                any,
                any,
                any,
                1,
                Feature.LATEST_LEVEL,
                "",
                JoinPlan.NONE,
                false);
        return Server.open(settings, config, alone, rpc);
    }

    @Test
    void variableSurvivesARestartAndIsNowhereInTheClear() throws IOException {
        try (Server server = open(2)) {
            for (int i = 0; i < 6; i++) server.variables().put(KEY, Map.of("password", "correct-horse-" + i), null, "");
        }
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                assertThat(Files.readString(file, StandardCharsets.ISO_8859_1)).doesNotContain("correct-horse");
            }
        }
        try (Server server = open(2)) {
            assertThat(server.variables()
                            .read(server.consistentState(), KEY)
                            .orElseThrow()
                            .items())
                    .containsOnly(Map.entry("password", "correct-horse-5"));
        }
    }

    @Test
    void exactlyOneOfManyRacingWritersWinsAndAWatcherSeesIt() throws Exception {
        try (Server server = open(1000);
                ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            Future<State> watcher = threads.submit(() -> server.watches()
                    .await(
                            List.of(new WatchKey.OfVariable(KEY)),
                            state -> state.variables().get(KEY) != null,
                            Duration.ofMinutes(1)));
            List<Callable<Boolean>> writers = IntStream.range(0, 16)
                    .<Callable<Boolean>>mapToObj(i -> () -> server.variables()
                            .put(KEY, Map.of("by", "" + i), 0L, "")
                            .conflict())
                    .toList();
            assertThat(threads.invokeAll(writers)).extracting(Future::resultNow).containsOnlyOnce(false);
            assertThat(watcher.get().variables().get(KEY)).isNotNull();
        }
    }
}
