package dev.caravan.server.watch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.model.Id;
import dev.caravan.state.Changes;
import dev.caravan.state.EventType;
import dev.caravan.state.Proposal;
import dev.caravan.state.State;
import dev.caravan.state.command.ClusterCommand;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class EventLogTest {
    @Test
    void readerIsToldOfTheGapThatASnapshotLeaves() throws Exception {
        EventLog events = new EventLog(100, 1 << 20);
        events.restartAt(50);

        assertThatThrownBy(() -> events.after(49, Duration.ZERO)).isInstanceOf(IOException.class);
        assertThat(events.after(50, Duration.ZERO)).isEmpty();
    }

    @Test
    void largeCommandsAreKeptAndReadFewAtATime() throws Exception {
        EventLog events = new EventLog(100, 3 << 20);
        for (int index = 1; index <= 10; index++) events.add(List.of(changesAt(index)), 600 << 10);

        assertThat(events.droppedUpTo()).isEqualTo(5);
        assertThat(events.after(5, Duration.ZERO)).extracting(Changes::index).containsExactly(6L, 7L);
        assertThat(events.after(9, Duration.ZERO)).extracting(Changes::index).containsExactly(10L);
    }

    private static Changes changesAt(long index) {
        Changes none = State.initial()
                .apply(new Proposal(
                        new ClusterCommand.RaiseFeatureLevel(1), Instant.EPOCH, Id.parse(new UUID(0, 1).toString())))
                .changes();
        return new Changes(
                index,
                EventType.SERVICE_REGISTRATION,
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                none.acl(),
                false);
    }
}
