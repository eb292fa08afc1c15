package dev.caravan.node.allocation;

import static java.util.Objects.requireNonNull;

import dev.caravan.linux.Mounts;
import dev.caravan.model.Id;
import dev.caravan.model.alloc.AllocReport;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.job.EphemeralDisk;
import dev.caravan.model.session.ServerMessage;
import dev.caravan.node.config.NodeConfig;
import dev.caravan.node.error.NodeException;
import dev.caravan.node.lifecycle.GroupMachine;
import dev.caravan.node.lifecycle.Handover;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The allocations of this node: brings them in line with the servers' assignments, and deletes those that have ended. */
public final class Allocations {
    private static final Logger LOG = LoggerFactory.getLogger(Allocations.class);
    private static final Duration HEIR_GRACE = Duration.ofHours(1);
    private static final int REMEMBERED_DELETIONS = 10_000;

    private final Facilities facilities;
    private final Map<Id, LocalAllocation> all = new HashMap<>();
    /** The latest assignment of each that has not ended. It is in at most one of the next two. */
    private final Map<Id, Allocation> active = new HashMap<>();

    private final Map<Id, Allocation> held = new LinkedHashMap<>();
    private final Map<Id, Allocation> stopping = new HashMap<>();

    /** Deleted here, so not to be run again should an assignment cross our last report. */
    private final SequencedMap<Id, ClientStatus> deleted = new LinkedHashMap<>();

    private Allocations(Facilities facilities) {
        this.facilities = facilities;
    }

    /** Reads the stored allocations, and has them take their tasks back. */
    public static Allocations restore(Facilities facilities) throws IOException {
        var restored = new ArrayList<AllocationRunner>();
        for (Journal journal : Journal.readAll(Files.createDirectories(facilities.journalFolder())))
            AllocationRunner.restore(journal, facilities).ifPresent(restored::add);
        var allocations = new Allocations(facilities);
        for (AllocationRunner runner : restored) {
            allocations.add(runner);
            runner.recover();
        }
        facilities.networks().releaseAllBut(id -> allocations.find(id).isPresent());
        return allocations;
    }

    public synchronized void assign(ServerMessage.Assignments assignments) {
        LOG.debug(
                "received allocations: changed={} removed={} complete={}",
                assignments.allocations().size(),
                assignments.removed().size(),
                assignments.complete());
        var gone = new HashSet<>(assignments.removed());
        if (assignments.complete()) {
            gone.addAll(all.keySet());
            assignments.allocations().forEach(allocation -> gone.remove(allocation.id()));
            assignments.allocations().forEach(this::reportIfDeleted);
        }
        gone.forEach(this::discard);
        // Stops go first, so that what arrives with them waits for them.
        assignments.allocations().stream()
                .sorted(Comparator.comparing(Allocation::isLive))
                .forEach(this::take);
    }

    /** {@code since} is null once the node has a server again. */
    public synchronized void disconnected(@Nullable Instant since) {
        runners().filter(runner -> active.containsKey(runner.id())).forEach(runner -> runner.disconnected(since));
    }

    public synchronized Optional<LocalAllocation> find(Id id) {
        return Optional.ofNullable(all.get(id));
    }

    public synchronized List<LocalAllocation> list() {
        return List.copyOf(all.values());
    }

    public List<Allocation> unfinished() {
        return snapshot().stream()
                .filter(runner -> !runner.ended().isDone())
                .map(AllocationRunner::allocation)
                .toList();
    }

    public synchronized int count() {
        return all.size();
    }

    /** Deletes the files of an allocation that has ended. */
    public void collect(Id id) {
        LocalAllocation found = find(id).orElseThrow(() -> NodeException.notFound("Unknown allocation \"" + id + "\""));
        if (!found.runner().progress().hasEnded()) {
            throw NodeException.badRequest("No such allocation on client, or allocation not eligible for GC");
        }
        destroy(found.runner());
    }

    /** Deletes the files of every allocation that has ended. */
    public void collectAll() {
        endedOldestFirst().forEach(this::destroy);
    }

    /** Deletes the oldest ended allocations while the node has too many, or too full a disk. */
    public void collectSurplus() {
        NodeConfig.Collecting limits = facilities.config().collecting();
        for (AllocationRunner runner : endedOldestFirst()) {
            if (count() <= limits.maxAllocations() && !isDiskFull(limits)) return;
            if (!facilities.session().isUnacknowledged(runner.id()) && !mayHaveAnHeir(runner)) destroy(runner);
        }
    }

    /** A successor may be waiting out a reschedule delay, or be fetching the disk just now. */
    private static boolean mayHaveAnHeir(AllocationRunner runner) {
        EphemeralDisk disk = runner.allocation().group().ephemeralDisk();
        return (disk.sticky() || disk.migrate())
                && runner.ended().join().plus(HEIR_GRACE).isAfter(Instant.now());
    }

    /** Stops every allocation and deletes its files, waiting no longer than {@code timeout}. */
    public void discardAll(Duration timeout) throws InterruptedException {
        List<AllocationRunner> runners = snapshot();
        runners.forEach(runner -> runner.wish(GroupMachine.Wish.DISCARD));
        try {
            CompletableFuture.allOf(
                            runners.stream().map(AllocationRunner::ended).toArray(CompletableFuture<?>[]::new))
                    .get(timeout.toNanos(), TimeUnit.NANOSECONDS);
        } catch (ExecutionException | TimeoutException _) {
            LOG.warn("some tasks have not ended");
        }
        collectAll();
    }

    /** Stops looking after the allocations, and leaves their tasks running. */
    public void close() {
        snapshot().forEach(AllocationRunner::close);
    }

    /** Servers that were restored from a snapshot may take it to run still, and would never replace it. */
    private void reportIfDeleted(Allocation allocation) {
        ClientStatus ending = deleted.get(allocation.id());
        if (ending == null
                || allocation.clientStatus().hasEnded()
                || facilities.session().isUnacknowledged(allocation.id())) return;
        facilities
                .session()
                .report(
                        allocation.id(),
                        new AllocReport(ending, "Its node has deleted it", Map.of(), null, List.of(), null));
    }

    private void take(Allocation allocation) {
        Id id = allocation.id();
        LocalAllocation known = all.get(id);
        if (known == null
                && (deleted.containsKey(id) || allocation.clientStatus().hasEnded())) return;
        AllocationRunner runner =
                known == null ? add(AllocationRunner.receive(allocation, facilities)) : known.runner();
        boolean wait = false;
        if (active.remove(id) != null) {
            held.remove(id);
            wait = allocation.isLive() && !runner.progress().begun() && mustWait(allocation);
            active.put(id, allocation);
            if (wait) held.put(id, allocation);
            if (!allocation.isLive()) stopping.put(id, allocation);
        }
        runner.update(allocation, allocation.isLive() && !wait);
    }

    private synchronized AllocationRunner add(AllocationRunner runner) {
        all.put(runner.id(), new LocalAllocation(runner, facilities));
        active.put(runner.id(), runner.allocation());
        var _ = runner.ended().thenRun(() -> ended(runner.id()));
        return runner;
    }

    private void discard(Id id) {
        LocalAllocation known = all.get(id);
        if (known == null) return;
        held.remove(id);
        if (active.containsKey(id)) stopping.put(id, known.allocation());
        known.runner().wish(GroupMachine.Wish.DISCARD);
        var _ = known.runner().ended().thenRunAsync(() -> destroy(known.runner()), Thread::startVirtualThread);
    }

    private synchronized void ended(Id id) {
        active.remove(id);
        held.remove(id);
        stopping.remove(id);
        for (Allocation heir : List.copyOf(held.values())) {
            if (mustWait(heir)) continue;
            held.remove(heir.id());
            requireNonNull(all.get(heir.id())).runner().clear();
        }
    }

    private boolean mustWait(Allocation heir) {
        if (stopping.isEmpty()) return false;
        long usedMb = active.values().stream()
                .filter(other -> !held.containsKey(other.id()))
                .mapToLong(other -> other.resources().memoryMb())
                .sum();
        return Handover.mustWait(
                heir, stopping.values(), facilities.profile().get().usableMemoryMb() - usedMb);
    }

    private void destroy(AllocationRunner runner) {
        synchronized (this) {
            if (all.remove(runner.id()) == null) return;
            deleted.put(runner.id(), runner.progress().report(List.of(), null).status());
            if (deleted.size() > REMEMBERED_DELETIONS) deleted.pollFirstEntry();
        }
        try {
            runner.destroy();
        } catch (IOException e) {
            LOG.warn("cannot delete allocation {}: {}", runner.id(), e.toString());
        }
    }

    private boolean isDiskFull(NodeConfig.Collecting limits) {
        try {
            Mounts.Usage usage = Mounts.usage(facilities.allocFolder());
            return usage.usedPercent() > limits.diskPercent() || usage.inodesUsedPercent() > limits.inodePercent();
        } catch (IOException e) {
            LOG.warn("{}", e.getMessage());
            return false;
        }
    }

    private List<AllocationRunner> endedOldestFirst() {
        return snapshot().stream()
                .filter(runner -> runner.ended().isDone())
                .sorted(Comparator.comparing(runner -> runner.ended().join()))
                .toList();
    }

    private synchronized List<AllocationRunner> snapshot() {
        return runners().toList();
    }

    private Stream<AllocationRunner> runners() {
        return all.values().stream().map(LocalAllocation::runner);
    }
}
