package dev.caravan.agent.logging;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.model.codec.JsonCodec;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.Logger;

class LoggingTest {
    private final ByteArrayOutputStream console = new ByteArrayOutputStream();
    private final Logging logging = new Logging();
    private final Logger log = logging.getLogger("dev.caravan.node.session.Session");

    @Test
    void linesHaveALevelTagAndLibrariesAreQuiet() throws IOException {
        configure(false, null);

        log.info("hello {}", "you\n[ERROR] forged");
        log.debug("hidden");
        logging.getLogger("org.apache.ratis.Server").warn("routine");

        assertThat(console.toString(UTF_8)).matches("\\S+ \\[INFO]  node.session: hello you\n    \\[ERROR] forged\n");
    }

    @Test
    void jsonLinesHaveNomadsKeys() throws IOException {
        configure(true, null);

        log.warn("a \"quote\"");

        assertThat(JsonCodec.readMap(String.class, console.toByteArray()))
                .containsEntry("@level", "warn")
                .containsEntry("@message", "a \"quote\"")
                .containsKey("@timestamp");
    }

    @Test
    void logFileRotatesAndOnlyTheNewestStay(@TempDir Path folder) throws IOException {
        configure(false, folder.resolve("agent.log"));

        for (int i = 0; i < 5; i++) log.info("line {}", i);

        assertThat(folder.toFile().list()).hasSize(3);
        assertThat(folder.resolve("agent.log")).content().endsWith("line 4\n");
    }

    private void configure(boolean json, Path file) throws IOException {
        logging.configure(
                new LogOptions(LogLevel.INFO, json, false, file, 1, Duration.ofDays(1), 2, null),
                new PrintStream(console, true, UTF_8));
    }
}
