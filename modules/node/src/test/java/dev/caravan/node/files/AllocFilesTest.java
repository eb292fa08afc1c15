package dev.caravan.node.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.node.TestJobs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AllocFilesTest {
    @TempDir
    Path temporary;

    private AllocFolder folder;
    private AllocFiles files;

    @BeforeEach
    void create() throws IOException {
        folder = new AllocFolder(temporary.toRealPath().resolve("a"));
        folder.create(
                TestJobs.job("batch", "", TestJobs.task("t", "", ""))
                        .taskGroups()
                        .getFirst(),
                false);
        files = new AllocFiles(folder, new FolderChanges());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "t/secrets/key",
                "/t/local/../secrets/key",
                "t/local/to-secret",
                "../outside",
                "t/local/up/outside"
            })
    void neitherSecretsNorOutsideFilesAreRead(String path) throws IOException {
        Files.writeString(temporary.resolve("outside"), "x");
        Files.createSymbolicLink(
                folder.local("t").resolve("to-secret"),
                Files.writeString(folder.secrets("t").resolve("key"), "x"));
        Files.createSymbolicLink(folder.local("t").resolve("up"), temporary);

        assertThatThrownBy(() -> files.read(path, 0)).hasMessageMatching(".*(prohibited|escapes).*");
    }

    @Test
    void deletingFollowsNoLinkAndOvercomesReadOnlyFolders() throws IOException {
        Path kept = Files.createFile(temporary.resolve("kept"));
        Files.createSymbolicLink(folder.local("t").resolve("up"), temporary);
        Files.setPosixFilePermissions(folder.local("t"), PosixFilePermissions.fromString("r-x------"));

        folder.delete(
                TestJobs.job("batch", "", TestJobs.task("t", "", ""))
                        .taskGroups()
                        .getFirst(),
                false);

        assertThat(folder.root()).doesNotExist();
        assertThat(kept).exists();
    }

    @Test
    void writtenFileHasItsModeAndCanBeDescribed() throws IOException {
        AllocFolder.write(
                folder.confine(folder.local("t").resolve("new/n")),
                "11\n".getBytes(UTF_8),
                new AllocFolder.Ownership(0640, null, null));

        FileInfo info = files.stat("t/local/new/n");
        assertThat(List.of(info.fileMode(), info.contentType()))
                .containsExactly("-rw-r-----", "text/plain; charset=utf-8");
        assertThat(files.list("t"))
                .extracting(FileInfo::fileMode)
                .containsExactly("drwxrwxrwx", "drwxrwxrwx", "dtrwxrwxrwx");
        assertThatThrownBy(() -> files.stat("t/nope")).hasMessageContaining("no such file");
    }

    @Test
    void logOffsetsSpanRotatedFiles() throws Exception {
        Files.writeString(folder.logs().resolve("t.stdout.9"), "abc");
        Files.writeString(folder.logs().resolve("t.stdout.10"), "def");

        assertThat(log(new Position(4, true))).isEqualTo("cdef");
        assertThat(log(new Position(4, false))).isEqualTo("ef");
        assertThat(log(new Position(0, true))).as("the newest file, whole").isEqualTo("def");
        assertThat(log(new Position(99, true))).isEqualTo("abcdef");
    }

    private String log(Position position) throws Exception {
        var text = new StringBuilder();
        try (Frames frames = files.logs("t", "stdout", position, null)) {
            for (Frame frame = frames.next(); frame != null; frame = frames.next())
                text.append(frame.data().toUtf8());
        }
        return text.toString();
    }
}
