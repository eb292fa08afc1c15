package dev.caravan.server.session;

import dev.caravan.model.Id;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.codec.BinaryCodec;
import dev.caravan.model.session.ServerMessage;
import dev.caravan.state.State;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Sends a node its allocations: first all, then those that changed. It remembers only which changed, and sends them as
 * they are by then, so a slow node costs no memory and skips what is outdated. It has a thread only while it sends.
 */
final class AssignmentFeed {
    private final Id node;
    private final Supplier<State> committed;
    private final FleetPace pace;
    private final Consumer<byte[]> send;
    private final Consumer<RuntimeException> failed;
    private Set<Id> changed = new LinkedHashSet<>();

    /** The highest among those that changed, or zero. */
    private int priority;

    private long lastSentNanos;
    private boolean closed;

    /** True from the start, so that nothing goes out before the whole picture. */
    private boolean sending = true;

    AssignmentFeed(
            Id node,
            Supplier<State> committed,
            FleetPace pace,
            Consumer<byte[]> send,
            Consumer<RuntimeException> failed) {
        this.failed = failed;
        this.pace = pace;
        this.node = node;
        this.committed = committed;
        this.send = send;
    }

    void start() {
        inBackground(() -> {
            send(() -> new ServerMessage.Assignments(true, committed.get().allocationsOn(node), List.of()));
            sendChanges();
        });
    }

    synchronized void changed(List<Allocation> allocations) {
        if (closed) return;
        int highest = priority;
        for (Allocation allocation : allocations) {
            changed.add(allocation.id());
            highest = Math.max(highest, allocation.job().priority());
        }
        setPriority(highest);
        if (sending) return;
        sending = true;
        inBackground(this::sendChanges);
    }

    synchronized void close() {
        closed = true;
        changed.clear();
        setPriority(0);
    }

    private void setPriority(int highest) {
        if (highest == priority) return;
        pace.note(priority, highest);
        priority = highest;
        notifyAll();
    }

    private void inBackground(Runnable work) {
        Thread.startVirtualThread(() -> {
            try {
                work.run();
            } catch (RuntimeException e) {
                failed.accept(e);
            }
        });
    }

    private void sendChanges() {
        while (hasChangesAfterRest()) send(this::takeChanges);
    }

    private void send(Supplier<ServerMessage> message) {
        send.accept(pace.inTurn(() -> BinaryCodec.writeForMany(ServerMessage.class, message.get())));
        lastSentNanos = System.nanoTime();
    }

    private synchronized boolean hasChangesAfterRest() {
        try {
            while (!changed.isEmpty()) {
                long left = pace.rest(priority).toNanos() - (System.nanoTime() - lastSentNanos);
                if (left <= 0) return true;
                TimeUnit.NANOSECONDS.timedWait(this, left);
            }
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
        sending = false;
        return false;
    }

    private ServerMessage takeChanges() {
        Set<Id> ids;
        synchronized (this) {
            ids = changed;
            changed = new LinkedHashSet<>();
            setPriority(0);
        }
        State state = committed.get();
        List<Allocation> present = new ArrayList<>();
        List<Id> removed = new ArrayList<>();
        for (Id id : ids) state.allocations().find(id).ifPresentOrElse(present::add, () -> removed.add(id));
        return new ServerMessage.Assignments(false, present, removed);
    }
}
