package dev.caravan.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(180)
class LoneServerTest {
    @TempDir
    Path folder;

    @Test
    void commandsCommitInOrderShareEntriesAndSurviveAMove() throws IOException {
        TestServer.Tally before;
        try (TestServer server = start()) {
            assertThat(server.append(20_000, 100))
                    .isEqualTo(IntStream.range(0, 20_000).boxed().toList());
            server.log.barrier().join();
            before = server.tally;
        }
        try (TestServer server =
                new TestServer().open(TestServer.alone(folder, "moved:2")).awaitLeading()) {
            assertThat(server.tallyWhenReady).isEqualTo(before);
            assertThat(server.log.status().leader().orElseThrow().address()).isEqualTo("moved:2");
            assertThat(server.log.status().lastIndex()).isLessThan(20_000);
        }
    }

    @Test
    void largestCommandCommitsAndALargerOneIsRefusedHarmlessly() throws IOException {
        try (TestServer server = start()) {
            assertThatThrownBy(() -> server.append(1, ReplicatedLog.MAX_COMMAND_BYTES + 1))
                    .hasMessageContaining("64 MiB");
            assertThat(server.append(1, ReplicatedLog.MAX_COMMAND_BYTES)).containsExactly(0);
            for (int excess = -5; excess <= 1; excess++) {
                assertThat(server.append(2, Entries.MAX_PAYLOAD_BYTES + excess)).containsExactly(0, 1);
            }
            assertThat(server.log.status().term()).isOne();
        }
    }

    @Test
    void snapshotReplacesTheOldLogAndDamageToItIsRefused() throws IOException {
        TestServer.Tally before;
        try (TestServer server = new TestServer()
                .open(new LogConfig(folder, "a:1", true, 6 << 20, 1000, 0, LogConfig.ELECTION_TIMEOUT))
                .awaitLeading()) {
            server.append(9, 1_500_000);
            await().atMost(Duration.ofMinutes(1))
                    .ignoreExceptions()
                    .until(() -> files("log_0-").isEmpty());
            before = server.tally;
        }
        try (TestServer server = start()) {
            assertThat(server.restored).isTrue();
            assertThat(server.tallyWhenReady).isEqualTo(before);
        }
        for (Path snapshot : files("snapshot.")) flip(snapshot, 9);
        assertRefused("checksum does not match");
        for (Path snapshot : files("snapshot.")) Files.delete(snapshot);
        assertRefused("are missing");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void tornLastWriteIsDropped(boolean zeroFilled) throws IOException {
        Path segment = writeThreeEntries();
        byte[] bytes = Files.readAllBytes(segment);
        byte[] torn = Arrays.copyOf(bytes, 2800);
        Files.write(segment, zeroFilled ? Arrays.copyOf(torn, 1 << 20) : torn);
        try (TestServer server = start()) {
            assertThat(server.tallyWhenReady.count()).isEqualTo(2);
            assertThat(server.append(1, 8)).hasSize(1);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 8, 1500})
    void damageBeforeTheEndStopsStartUp(int offset) throws IOException {
        flip(writeThreeEntries(), offset);
        assertRefused("is damaged");
    }

    @Test
    void foreignNewerAndBusyFoldersAreRefused() throws IOException {
        Files.writeString(folder.resolve("raft.db"), "Nomad's");
        assertRefused("not Caravan's");
        Files.delete(folder.resolve("raft.db"));
        try (TestServer _ = start()) {
            assertThatThrownBy(this::start).hasMessageContaining("in use");
        }
        Files.writeString(folder.resolve("format"), "caravan-raft 2\n");
        assertRefused("newer");
    }

    @Test
    void applierThatThrowsStopsTheLog() throws IOException {
        try (TestServer server = start()) {
            assertThatThrownBy(server.log.append(new byte[0])::join)
                    .hasCauseInstanceOf(IndexOutOfBoundsException.class);
            assertThat(server.failure.join()).isInstanceOf(IndexOutOfBoundsException.class);
            assertThatThrownBy(() -> server.append(1, 8)).hasCauseInstanceOf(NotLeaderException.class);
        }
    }

    private TestServer start() throws IOException {
        return new TestServer().open(TestServer.alone(folder, "a:1")).awaitLeading();
    }

    private Path writeThreeEntries() throws IOException {
        try (TestServer server = start()) {
            for (int i = 0; i < 3; i++) server.append(1, 1000);
        }
        return files("log_").getFirst();
    }

    private void assertRefused(String reason) throws IOException {
        Map<Path, Integer> before = fingerprints();
        assertThatThrownBy(this::start).isInstanceOf(IOException.class).hasMessageContaining(reason);
        assertThat(fingerprints()).isEqualTo(before);
    }

    private Map<Path, Integer> fingerprints() throws IOException {
        Map<Path, Integer> hashes = new HashMap<>();
        for (Path file : files("")) hashes.put(file, Arrays.hashCode(Files.readAllBytes(file)));
        return hashes;
    }

    private List<Path> files(String prefix) throws IOException {
        try (Stream<Path> all = Files.walk(folder)) {
            return all.filter(file -> Files.isRegularFile(file)
                            && file.getFileName().toString().startsWith(prefix))
                    .toList();
        }
    }

    private static void flip(Path file, int offset) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        bytes[offset] ^= (byte) 0xF0;
        Files.write(file, bytes);
    }
}
