package dev.caravan.server.watch;

import dev.caravan.state.Changes;
import dev.caravan.state.EventType;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * The changes of the latest commands, from which the API makes events. Readers pull at their own pace, so a slow one
 * holds up no one: it only finds that what it wanted is gone. Safe for any thread.
 */
public final class EventLog {
    /** Old changes keep old rows alive, so they are bounded by rows and bytes as well as by commands. */
    private static final int MAX_ROWS = 50_000;

    /** A reader that is stuck keeps alive what it was given. */
    private static final int BYTES_PER_READ = 1 << 20;

    /** @param bytes its share of the log's entry, which stands for the memory that it keeps alive */
    private record Kept(Changes changes, int bytes) {
        long index() {
            return changes.index();
        }
    }

    private final int maxCommands;
    private final long maxBytes;
    private final Deque<Kept> recent = new ArrayDeque<>();
    private int rows;
    private long bytes;
    private long droppedUpTo;

    public EventLog(int maxCommands, long maxBytes) {
        this.maxBytes = maxBytes;
        this.maxCommands = Math.max(1, maxCommands);
    }

    public synchronized void add(List<Changes> commands, int entryBytes) {
        int share = entryBytes / Math.max(1, commands.size());
        int fresh = 0;
        for (Changes changes : commands) {
            if (changes.eventType() == EventType.NONE) continue;
            recent.add(new Kept(changes, share));
            bytes += share;
            rows += changes.rowCount();
            fresh++;
        }
        // Whatever its size, the newest batch stays: readers have had no chance to see it.
        while (recent.size() > fresh && (recent.size() > maxCommands || rows > MAX_ROWS || bytes > maxBytes)) {
            Kept dropped = recent.removeFirst();
            rows -= dropped.changes().rowCount();
            bytes -= dropped.bytes();
            droppedUpTo = dropped.index();
        }
        if (fresh > 0) notifyAll();
    }

    /** The state was replaced as a whole, so no reader can follow it from before that index. */
    public synchronized void restartAt(long index) {
        recent.clear();
        rows = 0;
        bytes = 0;
        droppedUpTo = index;
        notifyAll();
    }

    /** The latest index that is no longer kept. */
    public synchronized long droppedUpTo() {
        return droppedUpTo;
    }

    /**
     * The next commands after an index, oldest first. Waits for one, and is empty after the timeout.
     *
     * @throws IOException if some are no longer kept, so that the reader would have a gap
     */
    public synchronized List<Changes> after(long index, Duration timeout) throws IOException, InterruptedException {
        long deadline = System.nanoTime() + timeout.toNanos();
        while (droppedUpTo <= index && (recent.isEmpty() || recent.getLast().index() <= index)) {
            long left = deadline - System.nanoTime();
            if (left <= 0) return List.of();
            TimeUnit.NANOSECONDS.timedWait(this, left);
        }
        if (droppedUpTo > index) throw new IOException("the reader of the event stream fell too far behind");
        List<Changes> next = new ArrayList<>();
        long room = BYTES_PER_READ;
        for (Kept kept : recent.reversed().stream()
                .takeWhile(kept -> kept.index() > index)
                .toList()
                .reversed()) {
            next.add(kept.changes());
            room -= kept.bytes();
            if (room <= 0) break;
        }
        return next;
    }
}
