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

    /** The highest among those that changed, and among the last changes that were sent. */
    private int changedPriority;

    private int sentPriority;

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
        startSending(() -> new ServerMessage.Assignments(true, committed.get().allocationsOn(node), List.of()));
    }

    synchronized void changed(List<Allocation> allocations) {
        for (Allocation allocation : allocations) {
            changed.add(allocation.id());
            changedPriority = Math.max(changedPriority, allocation.job().priority());
        }
        if (changedPriority > sentPriority) notifyAll();
        if (sending) return;
        sending = true;
        startSending(this::takeChanges);
    }

    private void startSending(Supplier<ServerMessage> first) {
        Thread.startVirtualThread(() -> pace.whileBusy(() -> {
            try {
                send(first);
                while (goesOnAfterRest()) send(this::takeChanges);
            } catch (InterruptedException e) {
                failed.accept(new IllegalStateException(e));
            } catch (RuntimeException e) {
                failed.accept(e);
            }
        }));
    }

    private void send(Supplier<ServerMessage> message) {
        send.accept(pace.inTurn(() -> BinaryCodec.writeForMany(ServerMessage.class, message.get())));
    }

    private synchronized boolean goesOnAfterRest() throws InterruptedException {
        long left = pace.rest().toNanos();
        for (long end = System.nanoTime() + left;
                left > 0 && changedPriority <= sentPriority;
                left = end - System.nanoTime()) TimeUnit.NANOSECONDS.timedWait(this, left);
        sending = !changed.isEmpty();
        return sending;
    }

    private ServerMessage takeChanges() {
        Set<Id> ids;
        synchronized (this) {
            ids = changed;
            changed = new LinkedHashSet<>();
            sentPriority = changedPriority;
            changedPriority = 0;
        }
        State state = committed.get();
        List<Allocation> present = new ArrayList<>();
        List<Id> removed = new ArrayList<>();
        for (Id id : ids) state.allocations().find(id).ifPresentOrElse(present::add, () -> removed.add(id));
        return new ServerMessage.Assignments(false, present, removed);
    }
}
