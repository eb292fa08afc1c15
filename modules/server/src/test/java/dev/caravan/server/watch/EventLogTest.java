package dev.caravan.server.watch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class EventLogTest {
    @Test
    void readerIsToldOfTheGapThatASnapshotLeaves() throws Exception {
        EventLog events = new EventLog(100);
        events.restartAt(50);

        assertThatThrownBy(() -> events.after(49, Duration.ZERO)).isInstanceOf(IOException.class);
        assertThat(events.after(50, Duration.ZERO)).isEmpty();
    }
}
