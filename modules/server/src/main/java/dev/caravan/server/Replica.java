package dev.caravan.server;

import static java.util.Objects.requireNonNull;

import dev.caravan.model.metrics.Meters;
import dev.caravan.model.metrics.Series;
import dev.caravan.server.leader.Leader;
import dev.caravan.server.session.NodeSessions;
import dev.caravan.server.watch.EventLog;
import dev.caravan.server.watch.Watches;
import dev.caravan.state.Applied;
import dev.caravan.state.Changes;
import dev.caravan.state.Feature;
import dev.caravan.state.Refusal;
import dev.caravan.state.State;
import dev.caravan.state.StateFormat;
import dev.caravan.state.backup.Backup;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The committed state: what readers see, and what nodes are told. The log's applying thread changes it. */
final class Replica {
    private static final Series APPLIED = Series.named("raft.apply");
    private static final Series COMMIT_TIME = Series.named("raft.commitTime");
    private static final Series APPLY_TIME = Series.named("raft.fsm.apply");

    private final Meters meters;
    private final Watches watches = new Watches(this::state);
    private final EventLog events;
    private final NodeSessions sessions;
    private volatile State state = State.initial();

    /** The batch that this server's leader has in the log. */
    private volatile Leader.@Nullable Batch expected;

    private volatile long expectedSinceNanos;

    Replica(int eventBufferSize, NodeSessions sessions, Meters meters) {
        this.meters = meters;
        this.events = new EventLog(eventBufferSize, Runtime.getRuntime().maxMemory() / 16);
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
        expectedSinceNanos = System.nanoTime();
        expected = batch;
    }

    /** Returns false if the entry did not follow this state, and so changed nothing. */
    boolean apply(byte[] entry) {
        if (Backup.isArchive(entry)) return applyBackup(entry);
        Leader.Batch own = expected;
        boolean isOwn = own != null && own.base().index() == state.index() && Arrays.equals(own.entry(), entry);
        long start = System.nanoTime();
        if (isOwn) {
            meters.count(APPLIED);
            meters.time(COMMIT_TIME, Duration.ofNanos(start - expectedSinceNanos));
            expected = null;
        }
        List<Applied> steps = isOwn ? requireNonNull(own).steps() : StateFormat.applyEntry(state, entry);
        if (steps.isEmpty()) return false;
        advance(steps.getLast().state());
        List<Changes> commands = steps.stream().map(Applied::changes).toList();
        sessions.follow(commands);
        watches.wake(commands);
        events.add(commands, entry.length);
        meters.time(APPLY_TIME, Duration.ofNanos(System.nanoTime() - start));
        return true;
    }

    private boolean applyBackup(byte[] archive) {
        try {
            restore(Backup.read(archive).replacing(state));
            return true;
        } catch (IOException e) {
            throw new UncheckedIOException("cannot restore a snapshot, since " + e.getMessage(), e);
        }
    }

    private synchronized void advance(State next) {
        int level = next.settings().featureLevel();
        if (level > Feature.LATEST_LEVEL) {
            throw new IllegalStateException(
                    "the cluster uses feature level %d, and this Caravan supports %d: run a newer Caravan"
                            .formatted(level, Feature.LATEST_LEVEL));
        }
        state = next;
        notifyAll();
    }

    /** @throws Refusal if this server has not applied that index in time */
    synchronized State awaitIndex(long index, Duration timeout) {
        long deadline = System.nanoTime() + timeout.toNanos();
        try {
            while (state.index() < index) {
                long left = deadline - System.nanoTime();
                if (left <= 0) throw Refusal.unavailable("this server lags too far behind its leader");
                TimeUnit.NANOSECONDS.timedWait(this, left);
            }
            return state;
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw Refusal.unavailable("the server is shutting down");
        }
    }

    void restore(State restored) {
        advance(restored);
        events.restartAt(restored.index());
        watches.wakeAll();
        sessions.closeAll();
    }
}
