package dev.caravan.server.simulation;

import dev.caravan.model.Id;
import dev.caravan.model.alloc.AllocReport;
import dev.caravan.model.alloc.AllocatedPort;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.node.NodeProfile;
import dev.caravan.node.lifecycle.GroupMachine.Wish;
import dev.caravan.node.lifecycle.Handover;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A node that knows only what it was sent, keeps its own time, and runs its allocations as an agent does. */
final class WorkingNode {
    final NodeProfile profile;

    private final Map<Id, Runner> runners = new LinkedHashMap<>();
    private final Set<Id> deleted = new HashSet<>();
    private final Set<Runner> held = new LinkedHashSet<>();
    private Instant now;

    WorkingNode(NodeProfile profile, Instant now) {
        this.profile = profile;
        this.now = now;
    }

    Collection<Runner> runners() {
        return runners.values();
    }

    void moveClock(Duration span) {
        now = now.plus(span);
    }

    void assign(boolean complete, List<Allocation> allocations, List<Id> removed) {
        Set<Id> gone = new HashSet<>(complete ? runners.keySet() : removed);
        allocations.forEach(allocation -> gone.remove(allocation.id()));
        for (Runner runner : runners.values()) {
            if (!gone.contains(runner.allocation.id())) continue;
            held.remove(runner);
            runner.raise(Wish.DISCARD);
        }
        allocations.stream().sorted(Comparator.comparing(Allocation::isLive)).forEach(this::take);
    }

    private void take(Allocation allocation) {
        Id id = allocation.id();
        if (!runners.containsKey(id)
                && (deleted.contains(id) || allocation.clientStatus().hasEnded())) return;
        Runner runner = runners.computeIfAbsent(id, _ -> new Runner(allocation, now));
        held.remove(runner);
        boolean waits = allocation.isLive() && !runner.progress.begun() && mustWait(allocation);
        if (waits) held.add(runner);
        runner.update(allocation, allocation.isLive() && !waits, now);
    }

    private boolean mustWait(Allocation heir) {
        List<Allocation> stopping = new ArrayList<>();
        long freeMb = profile.usableMemoryMb();
        for (Runner runner : runners.values()) {
            if (runner.progress.hasEnded() || held.contains(runner)) continue;
            freeMb -= runner.allocation.resources().memoryMb();
            if (!runner.allocation.isLive() || runner.wish == Wish.DISCARD) stopping.add(runner.allocation);
        }
        return Handover.mustWait(heir, stopping, freeMb);
    }

    void setConnected(boolean connected) {
        runners.values().forEach(runner -> runner.disconnected(connected ? null : now));
    }

    void restart(boolean rebooted) {
        held.clear();
        deleted.clear();
        runners.values().forEach(runner -> runner.recover(rebooted, now));
    }

    /** Does what is due, and adds the news to the reports. */
    void run(Map<Id, AllocReport> reports) {

        boolean busy = false;
        for (Runner runner : runners.values()) {
            Optional<AllocReport> report = runner.run(now);
            if (report.isEmpty()) continue;
            reports.put(runner.allocation.id(), report.get());
            busy = true;
        }
        if (busy) noPortIsBoundTwice();
        runners.values()
                .removeIf(runner -> runner.wish == Wish.DISCARD
                        && runner.progress.hasEnded()
                        && deleted.add(runner.allocation.id()));
        for (Runner heir : List.copyOf(held)) {
            if (mustWait(heir.allocation)) continue;
            held.remove(heir);
            heir.cleared = true;
            heir.wake();
        }
    }

    private void noPortIsBoundTwice() {
        Set<Integer> bound = new HashSet<>();
        for (Runner runner : runners.values()) {
            if (!runner.hasProcess()) continue;
            for (AllocatedPort port : runner.allocation.resources().ports())
                Expect.that(bound.add(port.value()), "no two processes have one port", runner.allocation);
        }
    }
}
