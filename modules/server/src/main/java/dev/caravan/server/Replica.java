package dev.caravan.server;

import static java.util.Objects.requireNonNull;

import dev.caravan.server.leader.Leader;
import dev.caravan.server.session.NodeSessions;
import dev.caravan.server.watch.EventLog;
import dev.caravan.server.watch.Watches;
import dev.caravan.state.Applied;
import dev.caravan.state.Changes;
import dev.caravan.state.State;
import dev.caravan.state.StateFormat;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The committed state: what readers see, and what nodes are told. The log's applying thread changes it. */
final class Replica {
    private final Watches watches = new Watches(this::state);
    private final EventLog events;
    private final NodeSessions sessions;
    private volatile State state = State.initial();

    /** The batch that this server's leader has in the log. */
    private volatile Leader.@Nullable Batch expected;

    Replica(int eventBufferSize, NodeSessions sessions) {
        this.events = new EventLog(eventBufferSize);
        this.sessions = sessions;
    }

    State state() {
        return state;
    }

    Watches watches() {
        return watches;
    }

    EventLog events() {
        return events;
    }

    /** The leader has applied this batch already, so when it commits there is nothing to decode or work out again. */
    void expect(Leader.Batch batch) {
        expected = batch;
    }

    /** Returns false if the entry did not follow this state, and so changed nothing. */
    boolean apply(byte[] entry) {
        Leader.Batch own = expected;
        boolean isOwn = own != null && own.base().index() == state.index() && Arrays.equals(own.entry(), entry);
        if (isOwn) expected = null;
        List<Applied> steps = isOwn ? requireNonNull(own).steps() : StateFormat.applyEntry(state, entry);
        if (steps.isEmpty()) return false;
        state = steps.getLast().state();
        List<Changes> commands = steps.stream().map(Applied::changes).toList();
        sessions.follow(commands);
        watches.wake(commands);
        events.add(commands);
        return true;
    }

    void restore(State restored) {
        state = restored;
        watches.wakeAll();
        sessions.closeAll();
    }
}
