package dev.caravan.scheduler.placement;

import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.job.Job;
import dev.caravan.model.node.NodeProfile;
import dev.caravan.model.version.StoredJob;
import dev.caravan.state.NodeUsage;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Finds the least important work whose eviction makes room, and no more of it than is needed. */
final class Preemption {
    /** A job evicts only those whose priority is at least this much lower. */
    private static final int PRIORITY_GAP = 10;

    /** @param victims never empty */
    record Eviction(int slot, List<Allocation> victims, int highestPriority) {}

    private final Planning planning;
    private final Ledger ledger;
    private final Demand demand;
    private final int ownPriority;

    /** The way to make room on each node that was looked at, for as long as the node stays as it is. */
    private final Map<Integer, Optional<Eviction>> known = new HashMap<>();

    Preemption(Planning planning, Demand demand) {
        this.planning = planning;
        this.ledger = planning.ledger();
        this.demand = demand;
        ownPriority = latestPriority(planning.job());
    }

    Optional<Eviction> best(IntStream slots, Neighbours neighbours) {
        return slots.mapToObj(slot -> known.computeIfAbsent(slot, this::on))
                .flatMap(Optional::stream)
                .min(Comparator.comparingInt(Eviction::highestPriority)
                        .thenComparingInt(eviction -> neighbours.ownOn(eviction.slot()))
                        .thenComparingInt(eviction -> eviction.victims().size()));
    }

    void nodeChanged(int slot) {
        known.remove(slot);
    }

    private Optional<Eviction> on(int slot) {
        Host host = ledger.host(slot);
        List<Allocation> evictable = planning.state().allocationsOn(host.id()).stream()
                .filter(this::mayEvict)
                .sorted(Comparator.comparingInt(this::priorityOf)
                        .thenComparingDouble(allocation -> -share(allocation, host.profile())))
                .toList();
        NodeUsage usage = ledger.usage(slot);
        List<Allocation> victims = new ArrayList<>();
        for (Iterator<Allocation> next = evictable.iterator(); !fits(host, usage); ) {
            if (!next.hasNext()) return Optional.empty();
            victims.add(next.next());
            usage = usage.minus(victims.getLast().resources());
        }
        // Those taken early may be of no use, as when only the last one held the port. The most important go back
        // first.
        for (int i = victims.size() - 1; i >= 0; i--) {
            NodeUsage spared = usage.plus(victims.get(i).resources());
            if (!fits(host, spared)) continue;
            usage = spared;
            victims.remove(i);
        }
        if (victims.isEmpty()) return Optional.empty();
        return Optional.of(
                new Eviction(slot, smallerIfPossible(victims, evictable, host, usage), priorityOf(victims.getLast())));
    }

    /** The largest were tried first, to evict few. The last of them can often be swapped for a smaller one. */
    private List<Allocation> smallerIfPossible(
            List<Allocation> victims, List<Allocation> evictable, Host host, NodeUsage without) {
        Allocation last = victims.getLast();
        NodeUsage withLast = without.plus(last.resources());
        for (Allocation other : evictable.reversed()) {
            if (other.id().equals(last.id())) break;
            boolean isPeer = priorityOf(other) == priorityOf(last);
            if (isPeer && fits(host, withLast.minus(other.resources()))) {
                victims.set(victims.size() - 1, other);
                break;
            }
        }
        return victims;
    }

    private boolean mayEvict(Allocation allocation) {
        return allocation.isLive()
                && !planning.hasReleased(allocation)
                && priorityOf(allocation) <= ownPriority - PRIORITY_GAP
                && !allocation.jobKey().equals(planning.job().key());
    }

    private int priorityOf(Allocation allocation) {
        return latestPriority(allocation.job());
    }

    /** Whichever version runs, and for victim and evictor alike. Otherwise two jobs could evict each other for ever. */
    private int latestPriority(Job version) {
        StoredJob latest = planning.state().jobs().get(version.key());
        return (latest == null ? version : latest.job()).priority();
    }

    private boolean fits(Host host, NodeUsage usage) {
        return demand.fit(host, usage, planning.random()) instanceof Demand.Fits;
    }

    private static double share(Allocation allocation, NodeProfile node) {
        return (double) allocation.resources().cpuMhz() / Math.max(1, node.usableCpuMhz())
                + (double) allocation.resources().memoryMb() / Math.max(1, node.usableMemoryMb());
    }
}
