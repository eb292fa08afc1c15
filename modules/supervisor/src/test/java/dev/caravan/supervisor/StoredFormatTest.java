package dev.caravan.supervisor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.linux.ProcessInfo;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a supervisor of format version 1 noted of a process must open in every release. Never write the file anew. */
class StoredFormatTest {
    @Test
    void versionOneRecordOpens(@TempDir Path folder) throws IOException {
        Path golden = Path.of("src/test/resources/stored-format/v1.process");
        ProcessRecord header = ProcessRecord.read(golden).orElseThrow();
        assertThat(header.logs()).asString().contains("/alloc/logs");

        // The states count only in the boot that wrote them.
        String inThisBoot =
                Files.readString(golden, StandardCharsets.ISO_8859_1).replace(header.bootId(), ProcessInfo.bootId());
        Path file = Files.writeString(folder.resolve("p"), inThisBoot, StandardCharsets.ISO_8859_1);
        assertThat(ProcessRecord.read(file).orElseThrow().state()).isInstanceOf(ProcessState.Running.class);
    }
}
