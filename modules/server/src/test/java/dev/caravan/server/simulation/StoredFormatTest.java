package dev.caravan.server.simulation;

import static dev.caravan.server.simulation.TestJob.block;
import static dev.caravan.server.simulation.TestJob.job;
import static dev.caravan.server.simulation.TestJob.service;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.model.Bytes;
import dev.caravan.model.Id;
import dev.caravan.model.codec.BinaryCodec;
import dev.caravan.model.eval.SchedulerConfiguration;
import dev.caravan.model.namespace.Namespace;
import dev.caravan.model.node.Node;
import dev.caravan.model.node.NodePool;
import dev.caravan.model.variable.VariableKey;
import dev.caravan.model.variable.VariableLock;
import dev.caravan.state.Settings;
import dev.caravan.state.State;
import dev.caravan.state.StateFormat;
import dev.caravan.state.StoredVariable;
import dev.caravan.state.command.ClusterCommand;
import dev.caravan.state.command.JobCommand;
import dev.caravan.state.command.NodeCommand;
import dev.caravan.state.command.VariableCommand;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/**
 * Data that format version 1 wrote must open in every release. The files hold a log of {@link #history()}, and a snapshot
 * at its end. Never write them anew: for a new version, add a pair.
 */
class StoredFormatTest {
    private static final String FOLDER = "/stored-format/";

    private record Log(List<Bytes> entries) {}

    private static InputStream open(String name) {
        return requireNonNull(StoredFormatTest.class.getResourceAsStream(FOLDER + name), name);
    }

    @Test
    void versionOneLogReplaysToItsSnapshot() {
        State state = State.initial();
        for (Bytes entry : BinaryCodec.read(Log.class, open("v1.log")).entries()) {
            state = StateFormat.applyEntry(state, entry.toArray()).getLast().state();
        }
        assertThat(state).isEqualTo(StateFormat.readSnapshot(open("v1.snapshot")));
    }

    @Test
    void versionOneSnapshotHoldsWhatWasStored() {
        State state = StateFormat.readSnapshot(open("v1.snapshot"));
        assertThat(state.jobs()
                        .all()
                        .map(each -> each.job().id() + " " + each.spec().version() + " " + each.status()))
                .containsExactly(
                        "big 0 PENDING", "call 0 RUNNING", "call/dispatch-1 0 DEAD", "logs 0 RUNNING", "web 2 RUNNING");
        assertThat(state.instancesOf("default", "web")).hasSize(3);
        assertThat(state.jobs().at(SimulatedCluster.key("web")).tagged("first")).isPresent();
        assertThat(state.variables()
                        .at(new VariableKey("blue", "a/b"))
                        .items()
                        .data()
                        .toUtf8())
                .isEqualTo("sealed");
        assertThat(state.nodes().all().map(Node::status)).containsOnlyOnce(Node.Status.DOWN);
    }

    @Test
    void newerFormatIsRefusedWithItsVersion() {
        record Header(int formatVersion, long index) {}
        byte[] entry = BinaryCodec.write(Header.class, new Header(StateFormat.VERSION + 1, 1));
        assertThatThrownBy(() -> StateFormat.applyEntry(State.initial(), entry))
                .hasMessageContaining("format version 2");
    }

    @Test
    void snapshotWhoseRowLacksAPartIsRefusedAsDamaged() throws IOException {
        String whole = new String(open("v1.snapshot").readAllBytes(), StandardCharsets.ISO_8859_1);
        for (String part : List.of("Profile", "Origin", "Versions")) {
            byte[] lacking =
                    whole.replaceAll("(?i)" + part, "x".repeat(part.length())).getBytes(StandardCharsets.ISO_8859_1);
            assertThatThrownBy(() -> StateFormat.readSnapshot(new ByteArrayInputStream(lacking)))
                    .hasMessageContaining("a snapshot is damaged")
                    .hasMessageFindingMatch("(?i)" + part + " is missing|no version");
        }
    }

    /** Writes the pair for the current version into the folder that {@code -Dstored-format.write} names. */
    @Test
    @EnabledIfSystemProperty(named = "stored-format.write", matches = ".+")
    void writesThePairForANewVersion() throws IOException {
        SimulatedCluster cluster = history();
        Path stem = Path.of(System.getProperty("stored-format.write"), "v" + StateFormat.VERSION);
        Files.write(Path.of(stem + ".log"), BinaryCodec.write(Log.class, new Log(cluster.log)));
        try (OutputStream out = Files.newOutputStream(Path.of(stem + ".snapshot"))) {
            StateFormat.writeSnapshot(cluster.state(), out);
        }
        assertThat(Path.of(stem + ".snapshot")).isNotEmptyFile();
    }

    private static SimulatedCluster history() {
        SimulatedCluster cluster = SimulatedCluster.withNodes(4);
        var key = new Settings.RootKey(Id.hashOf("key"), Bytes.ofUtf8("material"), cluster.now());
        cluster.submit(new ClusterCommand.Initialize(SchedulerConfiguration.DEFAULT, 6, key));
        cluster.submit(
                new ClusterCommand.PutNamespace(new Namespace("blue", "", "", null, null, Map.of("a", "b"), 0, 0)));
        cluster.submit(new ClusterCommand.PutNodePool(NodePool.named("gpu", "", 0)));
        var sealed = new StoredVariable.Ciphertext(key.id(), Bytes.ofUtf8("nonce"), Bytes.ofUtf8("sealed"));
        cluster.submit(new VariableCommand.PutVariable(new VariableKey("blue", "a/b"), sealed, 0L, ""));
        cluster.submit(new VariableCommand.AcquireLock(
                new VariableKey("blue", "lock"), null, new VariableLock("id", "1h0m0s", "15s")));
        cluster.run(service("web").count(2).serving(""));
        cluster.run(job("system", "logs"));
        cluster.run(service("big").size(5000, 100));
        cluster.run(job("batch", "call").inJob(block("parameterized", "")));
        cluster.submit(new JobCommand.DispatchJob(
                SimulatedCluster.key("call"), "call/dispatch-1", Map.of(), Bytes.ofUtf8("in"), "token", 0));
        cluster.advanceSeconds(5);
        cluster.submit(new JobCommand.TagJobVersion(SimulatedCluster.key("web"), null, "first", ""));
        cluster.run(service("web").release("v2").count(2).serving("").update("canary = 1; auto_promote = true"));
        cluster.advanceSeconds(10);
        cluster.submit(new JobCommand.ScaleJob(SimulatedCluster.key("web"), "g", 3, "load", false, Map.of(), null, 0));
        cluster.advanceSeconds(5);
        cluster.crash(cluster.live("web").getFirst());
        cluster.nodes.get(1).connected = false;
        cluster.submit(new NodeCommand.DrainNode(cluster.nodes.get(2).id(), Duration.ofSeconds(30), false, Map.of()));
        cluster.advanceSeconds(60);
        return cluster;
    }
}
