package dev.caravan.server.session;

import dev.caravan.model.Id;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.session.ServerMessage;
import dev.caravan.state.State;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Sends a node its allocations: first all, then those that changed. It remembers only which changed, and sends them as
 * they are by then, so a slow node costs no memory and skips what is outdated. It has a thread only while it sends.
 */
final class AssignmentFeed {
    private final Id node;
    private final Supplier<State> committed;
    private final Consumer<ServerMessage> send;
    private Set<Id> changed = new LinkedHashSet<>();

    /** True from the start, so that nothing goes out before the whole picture. */
    private boolean sending = true;

    AssignmentFeed(Id node, Supplier<State> committed, Consumer<ServerMessage> send) {
        this.node = node;
        this.committed = committed;
        this.send = send;
    }

    void start() {
        Thread.startVirtualThread(() -> {
            send.accept(new ServerMessage.Assignments(true, committed.get().allocationsOn(node), List.of()));
            sendChanges();
        });
    }

    synchronized void changed(List<Id> allocations) {
        changed.addAll(allocations);
        if (sending) return;
        sending = true;
        Thread.startVirtualThread(this::sendChanges);
    }

    private void sendChanges() {
        for (Set<Id> ids = take(); !ids.isEmpty(); ids = take()) {
            State state = committed.get();
            List<Allocation> present = new ArrayList<>();
            List<Id> removed = new ArrayList<>();
            for (Id id : ids) state.allocations().find(id).ifPresentOrElse(present::add, () -> removed.add(id));
            send.accept(new ServerMessage.Assignments(false, present, removed));
        }
    }

    private synchronized Set<Id> take() {
        Set<Id> taken = changed;
        changed = new LinkedHashSet<>();
        sending = !taken.isEmpty();
        return taken;
    }
}
