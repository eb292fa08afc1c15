package dev.caravan.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Cuts and corrupts what a server has stored. */
@Timeout(300)
class DamageTest {
    @TempDir
    Path folder;

    private TestServer start(long snapshotAfter) throws IOException {
        return new TestServer()
                .open(new LogConfig(folder, "a:1", true, 4 << 20, snapshotAfter, 0, LogConfig.ELECTION_TIMEOUT))
                .awaitLeading();
    }

    @Test
    void segmentCutAnywhereKeepsItsWholeEntriesAndAnyOtherChangeIsRefused() throws IOException {
        try (TestServer server = start(1000)) {
            for (int i = 0; i < 2; i++) server.append(1, 8);
        }
        Path segment = file("log_inprogress_");
        Path current = segment.getParent();
        byte[] whole = Files.readAllBytes(segment);
        Set<Integer> kept = new TreeSet<>();
        for (int at = 8; at < whole.length; at++) {
            Files.write(segment, Arrays.copyOf(whole, at));
            Segments.verify(current, 0);
            byte[] left = Files.readAllBytes(segment);
            assertThat(whole).startsWith(left);
            kept.add(left.length);
        }
        assertThat(kept)
                .as("the ends of the header, the configuration and the first command")
                .hasSize(3);

        int lastEntry = Collections.max(kept);
        for (int at = 0; at < whole.length; at++) {
            // A last entry that claims to be longer than it is looks just like one that was cut.
            if (at == lastEntry) continue;
            byte[] changed = whole.clone();
            changed[at] ^= (byte) (changed[at] == 0x10 ? 0x20 : 0x10);
            if (changed[whole.length - 1] == 0) continue; // so does one that ends in a zero
            Files.write(segment, changed);
            assertThatThrownBy(() -> Segments.verify(current, 0), "byte %d", at).hasMessageContaining("is damaged");
            assertThat(segment).hasBinaryContent(changed);
        }
    }

    @Test
    void lastEntryWithASectorThatWasNeverWrittenIsTorn() throws IOException {
        try (TestServer server = start(1000)) {
            server.append(1, 8);
            server.log.append("x".repeat(3000).getBytes(UTF_8)).join();
        }
        Path segment = file("log_inprogress_");
        byte[] bytes = Files.readAllBytes(segment);
        Arrays.fill(bytes, 1024, 1536, (byte) 0);
        Files.write(segment, bytes);
        try (TestServer server = start(1000)) {
            assertThat(server.tallyWhenReady.count()).isOne();
        }
    }

    @Test
    void everyOtherFileIsRefusedWhenCutEmptiedOrOverwritten() throws IOException {
        TestServer.Tally before;
        try (TestServer server = start(3)) {
            for (int i = 0; i < 4; i++) server.append(1, 8);
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> server.log.status().snapshotIndex() > 0);
            before = server.tally;
        }
        for (String name : List.of("format", "cluster", "snapshot\\..*", "raft-meta", "raft-meta.conf")) {
            Path file = file(name + "$");
            byte[] whole = Files.readAllBytes(file);
            for (byte[] damaged :
                    List.of(new byte[0], Arrays.copyOf(whole, whole.length / 2), new byte[whole.length])) {
                if (damaged.length == 0 && name.startsWith("raft-meta")) continue; // a full disk does that
                Files.write(file, damaged);
                Map<Path, Integer> untouched = fingerprints();
                assertThatThrownBy(() -> start(3).close(), "%s of %d bytes", name, damaged.length)
                        .hasMessageContaining(file + " is damaged");
                assertThat(fingerprints()).isEqualTo(untouched);
            }
            Files.write(file, whole);
        }
        try (TestServer server = start(3)) {
            assertThat(server.tallyWhenReady).isEqualTo(before);
        }
    }

    @Test
    void filesThatAFullDiskEmptiedAreMadeAgain() throws IOException {
        try (TestServer server = start(1000)) {
            server.append(1, 8);
        }
        Files.write(file("raft-meta$"), new byte[0]);
        Files.write(file("raft-meta.conf$"), new byte[0]);
        try (TestServer server = start(1000)) {
            assertThat(server.tallyWhenReady.count()).isOne();
            assertThat(server.log.status().term()).isGreaterThan(1_000_001);
            assertThat(server.append(1, 8)).hasSize(1);
            assertThat(server.failure).isNotDone();
        }
        assertThat(file("raft-meta.conf$")).isNotEmptyFile();
    }

    private Path file(String start) throws IOException {
        Predicate<String> matches = Pattern.compile("^" + start).asPredicate();
        return fingerprints().keySet().stream()
                .filter(file -> matches.test(file.getFileName().toString()))
                .findFirst()
                .orElseThrow();
    }

    private Map<Path, Integer> fingerprints() throws IOException {
        Map<Path, Integer> hashes = new HashMap<>();
        try (Stream<Path> all = Files.walk(folder)) {
            for (Path file : all.filter(Files::isRegularFile).toList())
                hashes.put(file, Arrays.hashCode(Files.readAllBytes(file)));
        }
        return hashes;
    }
}
