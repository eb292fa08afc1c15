package dev.caravan.server.simulation;

import dev.caravan.model.FrozenMap;
import dev.caravan.model.Id;
import dev.caravan.model.alloc.AllocReport;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.state.State;
import dev.caravan.state.command.AllocationCommand;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;

/**
 * A node's stream to the leader. Messages keep their order and may be late. When the stream breaks, some of those under
 * way still arrive and the rest are lost, and the next stream repeats what was not acknowledged.
 */
final class Link {
    private static final int HEARTBEAT_SECONDS = 5;
    private static final int LONGEST_DELAY_SECONDS = 40;

    private record Message(long due, Runnable arrival) {}

    final WorkingNode node;
    boolean reachable = true;

    private final SimulatedCluster cluster;
    private final SplittableRandom random;
    private final Set<Fault> faults;
    private final Deque<Message> toLeader = new ArrayDeque<>();
    private final Deque<Message> toNode = new ArrayDeque<>();
    private final Map<Id, AllocReport> unsent = new HashMap<>();
    private final Set<Id> changed = new LinkedHashSet<>();
    private Map<Id, AllocReport> inFlight = Map.of();
    private long second;
    private int term;
    private int stream;
    private Phase phase = Phase.CLOSED;
    private boolean wholePictureDue;
    private boolean fed;

    private enum Phase {
        CLOSED,
        REGISTERING,
        OPEN
    }

    Link(WorkingNode node, SimulatedCluster cluster, SplittableRandom random, Set<Fault> faults) {
        this.node = node;
        this.cluster = cluster;
        this.random = random;
        this.faults = faults;
    }

    /** The servers have something new to say of one of this node's allocations. */
    void changed(Id allocation) {
        if (fed) changed.add(allocation);
    }

    void restartAgent(boolean rebooted) {
        close();
        unsent.clear();
        node.restart(rebooted);
        node.setConnected(false);
    }

    /** One second passes. What reaches the leader is proposed, and must commit before the next unless its term ends. */
    void tick() {
        second++;
        node.moveClock(Duration.ofSeconds(1));
        if (term != cluster.term()) toLeader.clear();
        if (!reachable || term != cluster.term() || happens(Fault.LOST_MESSAGES, 4)) close();
        term = cluster.term();
        feed();
        deliver(toNode);
        node.run(unsent);
        if (phase == Phase.CLOSED && reachable) register();
        if (phase == Phase.OPEN) speak();
        deliver(toLeader);
    }

    private void close() {
        if (phase == Phase.CLOSED) return;
        if (phase == Phase.OPEN) node.setConnected(false);
        phase = Phase.CLOSED;
        stream++;
        fed = false;
        wholePictureDue = false;
        changed.clear();
        toNode.clear();
        for (int lost = random.nextInt(toLeader.size() + 1); lost > 0; lost--) toLeader.removeLast();
        inFlight.forEach(unsent::putIfAbsent);
        inFlight = Map.of();
    }

    private void register() {
        phase = Phase.REGISTERING;
        int own = stream;
        send(toLeader, () -> {
            cluster.hear(node.profile);
            if (own != stream) return;
            wholePictureDue = true;
            send(toNode, () -> {
                phase = Phase.OPEN;
                node.setConnected(true);
            });
        });
    }

    private void speak() {
        if (second % HEARTBEAT_SECONDS == 0) send(toLeader, () -> cluster.hear(node.profile));
        if (unsent.isEmpty() || !inFlight.isEmpty()) return;
        inFlight = FrozenMap.copyOf(unsent);
        unsent.clear();
        var reports = new AllocationCommand.ReportAllocations(node.profile.id(), inFlight);
        int own = stream;
        send(toLeader, () -> {
            cluster.propose(reports);
            if (happens(Fault.LOST_MESSAGES, 20))
                Expect.that(!cluster.propose(reports).changedAnything(), "a repeated report changes nothing", reports);
            if (own == stream) send(toNode, () -> inFlight = Map.of());
        });
    }

    private void feed() {
        State state = cluster.state();
        if (wholePictureDue) {
            wholePictureDue = false;
            fed = true;
            send(toNode, () -> node.assign(true, state.allocationsOn(node.profile.id()), List.of()));
        }
        if (changed.isEmpty()) return;
        List<Allocation> present = new ArrayList<>();
        List<Id> removed = new ArrayList<>();
        for (Id id : changed) state.allocations().find(id).ifPresentOrElse(present::add, () -> removed.add(id));
        changed.clear();
        send(toNode, () -> node.assign(false, present, removed));
    }

    private void send(Deque<Message> way, Runnable arrival) {
        int delay = happens(Fault.LATE_MESSAGES, 10) ? random.nextInt(LONGEST_DELAY_SECONDS) : 0;
        way.add(new Message(second + delay, arrival));
    }

    private void deliver(Deque<Message> way) {
        while (!way.isEmpty() && way.peek().due() <= second)
            way.remove().arrival().run();
    }

    private boolean happens(Fault fault, int percent) {
        return faults.contains(fault) && random.nextInt(100) < percent;
    }
}
