package dev.caravan.agent.logging;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.api.monitor.AgentLog;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.slf4j.Logger;

class MonitorTest {
    private final ByteArrayOutputStream console = new ByteArrayOutputStream();
    private final Logging logging = new Logging();
    private final Logger log = logging.getLogger("dev.caravan.server.Leader");

    @BeforeEach
    void logOnlyErrors() throws IOException {
        logging.configure(
                new LogOptions(LogLevel.ERROR, false, false, null, 0, Duration.ofDays(1), 0, null),
                new PrintStream(console, true, UTF_8));
    }

    @Test
    void aMonitorSeesFinerLinesThanTheAgentWritesAndOnlyWhileItIsOpen() throws InterruptedException {
        try (AgentLog.Tail tail = logging.follow("debug", false, true).orElseThrow()) {
            log.trace("too fine");
            log.debug("planned");
            assertThat(tail.next(Duration.ZERO))
                    .containsPattern("\\[DEBUG] MonitorTest.java:\\d+: server: planned\n$")
                    .doesNotContain("too fine");
        }
        assertThat(console.size()).isZero();
        assertThat(log.isDebugEnabled()).isFalse();
    }

    @Test
    void aSlowMonitorIsToldWhatItMissed() throws InterruptedException {
        try (AgentLog.Tail tail = logging.follow("INFO", true, false).orElseThrow()) {
            for (int i = 0; i < 2050; i++) log.info("line {}", i);
            assertThat(tail.next(Duration.ZERO).lines().toList().getLast())
                    .contains("\"@level\":\"warn\"", "dropped 2 lines");
        }
    }
}
