package dev.caravan.cli.servers;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SnapshotFolderTest {
    @TempDir
    Path folder;

    @Test
    void keepsTheNewestOfItsOwnAndTouchesNoOtherFile() throws IOException {
        Path manual = Files.createFile(folder.resolve("nomad-1.snap"));
        Path foreign = Files.createFile(folder.resolve("other-1700000000000000000.snap"));
        var snapshots = new SnapshotFolder(folder, "nomad", 2);
        Instant start = Instant.parse("2030-01-01T00:00:00Z");

        List<Path> saved = IntStream.of(1, 2, 3, 0)
                .mapToObj(hour -> snapshots.add(new byte[] {1}, start.plus(Duration.ofHours(hour))))
                .toList();

        try (Stream<Path> files = Files.list(folder)) {
            assertThat(files).containsExactlyInAnyOrder(manual, foreign, saved.get(2), saved.get(3));
        }
    }
}
