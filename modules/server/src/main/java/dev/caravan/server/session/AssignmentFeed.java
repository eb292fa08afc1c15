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
import java.util.concurrent.locks.LockSupport;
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

    synchronized void changed(List<Id> allocations) {
        changed.addAll(allocations);
        if (sending) return;
        sending = true;
        startSending(this::takeChanges);
    }

    private void startSending(Supplier<ServerMessage> first) {
        Thread.startVirtualThread(() -> pace.whileBusy(() -> {
            try {
                sendAndRest(first);
                while (goesOn()) sendAndRest(this::takeChanges);
            } catch (RuntimeException e) {
                failed.accept(e);
            }
        }));
    }

    private void sendAndRest(Supplier<ServerMessage> message) {
        send.accept(pace.inTurn(() -> BinaryCodec.write(ServerMessage.class, message.get())));
        LockSupport.parkNanos(pace.rest().toNanos());
    }

    private synchronized boolean goesOn() {
        sending = !changed.isEmpty();
        return sending;
    }

    private ServerMessage takeChanges() {
        Set<Id> ids;
        synchronized (this) {
            ids = changed;
            changed = new LinkedHashSet<>();
        }
        State state = committed.get();
        List<Allocation> present = new ArrayList<>();
        List<Id> removed = new ArrayList<>();
        for (Id id : ids) state.allocations().find(id).ifPresentOrElse(present::add, () -> removed.add(id));
        return new ServerMessage.Assignments(false, present, removed);
    }
}
