package dev.caravan.scheduler.placement;

import static java.util.Objects.requireNonNull;

import dev.caravan.model.FrozenMap;
import dev.caravan.model.Id;
import dev.caravan.model.alloc.AllocatedResources;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.eval.SchedulerConfiguration;
import dev.caravan.model.node.Node;
import dev.caravan.model.node.NodeProfile;
import dev.caravan.model.volume.DynamicVolume;
import dev.caravan.state.Change;
import dev.caravan.state.Changes;
import dev.caravan.state.NodeUsage;
import dev.caravan.state.State;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The nodes as the scheduler sees them: each has a slot, and what placing asks most is in arrays and bit sets by slot.
 *
 * <p>Between plans it equals the state. While a plan is made, it also holds what that plan has booked and released,
 * until {@link #rollBack}. Only the leader's thread uses it.
 */
public final class Ledger {
    private static final int INITIAL_SLOTS = 64;

    private final Map<Id, Integer> slots = new HashMap<>();
    private final Deque<Integer> vacant = new ArrayDeque<>();
    private final BitSet takingWork = new BitSet();
    private final BitSet touchedByPlan = new BitSet();
    private final Map<String, BitSet> byDatacenter = new TreeMap<>();
    private final Map<String, BitSet> byClass = new TreeMap<>();
    private final RuleCache rules = new RuleCache(this);
    private final TournamentCache tournaments = new TournamentCache();

    private @Nullable Host[] hosts = new Host[INITIAL_SLOTS];
    private NodeUsage[] usage = new NodeUsage[INITIAL_SLOTS];
    private long[] freeCpuMhz = new long[INITIAL_SLOTS];
    private long[] freeMemoryMb = new long[INITIAL_SLOTS];
    private long[] freeDiskMb = new long[INITIAL_SLOTS];
    private int[] freeSeats = new int[INITIAL_SLOTS];
    private float[] perCpuMhz = new float[INITIAL_SLOTS];
    private float[] perMemoryMb = new float[INITIAL_SLOTS];
    private int size;
    private long revision;

    /** The shares of their nodes that all allocations take, added up. */
    private double cpuLoad;

    private double memoryLoad;

    public Ledger(State state) {
        state.nodes().rows().keySet().forEach(node -> load(node, state));
    }

    /** Catches up with a command, and returns the slots on which something may fit that did not before. */
    public BitSet follow(State state, Changes changes) {
        BitSet roomier = new BitSet();
        for (Change<Node> change : changes.nodes()) {
            int slot = load(change.latest().id(), state);
            if (slot >= 0) roomier.set(slot);
        }
        for (Change<Allocation> change : changes.allocations()) {
            boolean wasLive = change.before() != null && change.before().isLive();
            boolean isLive = change.after() != null && change.after().isLive();
            Id node = change.latest().nodeId();
            int slot = wasLive == isLive ? -1 : slotOf(node);
            if (slot < 0) continue;
            setUsage(slot, state.usageOf(node));
            if (wasLive) roomier.set(slot);
        }
        for (Change<DynamicVolume> change : changes.volumes()) {
            int slot = slotOf(change.latest().home());
            if (slot >= 0) roomier.set(slot);
        }
        roomier.and(takingWork);
        return roomier;
    }

    /** Forgets what the plan at hand booked. If the plan is applied, {@link #follow} books it for good. */
    public void rollBack(State state) {
        touchedByPlan.stream()
                .forEach(slot -> setUsage(slot, state.usageOf(host(slot).id())));
        touchedByPlan.clear();
    }

    private int load(Id id, State state) {
        Node node = state.nodes().get(id);
        int slot = slotOf(id);
        if (node == null) {
            if (slot >= 0) vacate(slot);
            return -1;
        }
        if (slot < 0) slot = occupy(id);
        Host known = hosts[slot];
        if (known == null || !known.profile().equals(node.profile())) {
            if (known != null) forget(slot);
            describe(slot, node.profile());
        }
        takingWork.set(slot, node.takesNewWork());
        setUsage(slot, state.usageOf(id));
        return slot;
    }

    private int occupy(Id id) {
        int slot = vacant.isEmpty() ? size++ : vacant.pop();
        if (slot == hosts.length) grow();
        slots.put(id, slot);
        return slot;
    }

    private void vacate(int slot) {
        slots.remove(host(slot).id());
        forget(slot);
        vacant.push(slot);
    }

    private void describe(int slot, NodeProfile profile) {
        hosts[slot] = new Host(profile, ++revision);
        usage[slot] = NodeUsage.NONE;
        perCpuMhz[slot] = 1f / Math.max(1, profile.usableCpuMhz());
        perMemoryMb[slot] = 1f / Math.max(1, profile.usableMemoryMb());
        byDatacenter.computeIfAbsent(profile.datacenter(), _ -> new BitSet()).set(slot);
        if (!profile.nodeClass().isEmpty())
            byClass.computeIfAbsent(profile.nodeClass(), _ -> new BitSet()).set(slot);
    }

    private void forget(int slot) {
        setUsage(slot, NodeUsage.NONE);
        hosts[slot] = null;
        revision++;
        takingWork.clear(slot);
        for (Map<String, BitSet> groups : List.of(byDatacenter, byClass)) {
            groups.values().forEach(members -> members.clear(slot));
            groups.values().removeIf(BitSet::isEmpty);
        }
    }

    private void grow() {
        int length = 2 * hosts.length;
        hosts = Arrays.copyOf(hosts, length);
        usage = Arrays.copyOf(usage, length);
        freeCpuMhz = Arrays.copyOf(freeCpuMhz, length);
        freeMemoryMb = Arrays.copyOf(freeMemoryMb, length);
        freeDiskMb = Arrays.copyOf(freeDiskMb, length);
        freeSeats = Arrays.copyOf(freeSeats, length);
        perCpuMhz = Arrays.copyOf(perCpuMhz, length);
        perMemoryMb = Arrays.copyOf(perMemoryMb, length);
    }

    private void setUsage(int slot, NodeUsage used) {
        Host host = host(slot);
        NodeProfile node = host.profile();
        cpuLoad += (used.cpuMhz() - usage[slot].cpuMhz()) * (double) perCpuMhz[slot];
        memoryLoad += (used.memoryMb() - usage[slot].memoryMb()) * (double) perMemoryMb[slot];
        usage[slot] = used;
        tournaments.outdate(slot);
        freeCpuMhz[slot] = node.usableCpuMhz() - used.cpuMhz();
        freeMemoryMb[slot] = node.usableMemoryMb() - used.memoryMb();
        freeDiskMb[slot] = node.usableDiskMb() - used.diskMb();
        freeSeats[slot] = host.seats() - used.allocations();
    }

    void book(int slot, AllocatedResources resources) {
        touchedByPlan.set(slot);
        setUsage(slot, usage[slot].plus(resources));
    }

    void release(int slot, AllocatedResources resources) {
        touchedByPlan.set(slot);
        setUsage(slot, usage[slot].minus(resources));
    }

    /** Negative for an unknown node. */
    int slotOf(Id node) {
        return slots.getOrDefault(node, -1);
    }

    /** One more than the highest slot. */
    int size() {
        return size;
    }

    Host host(int slot) {
        return requireNonNull(hosts[slot]);
    }

    @Nullable
    Host hostOrNull(int slot) {
        return hosts[slot];
    }

    NodeUsage usage(int slot) {
        return usage[slot];
    }

    /** Rises whenever a node comes, goes or changes its profile. */
    long revision() {
        return revision;
    }

    /** A copy of the slots whose nodes are ready and eligible. */
    BitSet takingWork() {
        return (BitSet) takingWork.clone();
    }

    /** The slots whose nodes meet a rule. Not to be changed. */
    BitSet meeting(NodeRule rule) {
        return rules.meeting(rule);
    }

    TournamentCache tournaments() {
        return tournaments;
    }

    Map<String, Integer> countByDatacenter(BitSet nodes) {
        return count(byDatacenter, nodes);
    }

    Map<String, Integer> countByClass(BitSet nodes) {
        return count(byClass, nodes);
    }

    private static Map<String, Integer> count(Map<String, BitSet> groups, BitSet nodes) {
        Map<String, Integer> counts = new TreeMap<>();
        groups.forEach((name, members) -> {
            BitSet both = (BitSet) members.clone();
            both.and(nodes);
            if (!both.isEmpty()) counts.put(name, both.cardinality());
        });
        return FrozenMap.copyOf(counts);
    }

    /** The quick part of fitting, which leaves out ports and cores. */
    boolean hasRoom(int slot, Demand demand) {
        return freeCpuMhz[slot] >= demand.leastCpuMhz()
                && freeMemoryMb[slot] >= demand.memoryMb()
                && freeDiskMb[slot] >= demand.diskMb()
                && freeSeats[slot] > 0;
    }

    Packing packing(SchedulerConfiguration.Algorithm algorithm) {
        return Packing.of(algorithm, cpuLoad, memoryLoad);
    }

    float score(int slot, Demand demand, Packing packing) {
        return packing.score(
                freeCpuMhz[slot] * perCpuMhz[slot],
                freeMemoryMb[slot] * perMemoryMb[slot],
                demand.leastCpuMhz() * perCpuMhz[slot],
                demand.memoryMb() * perMemoryMb[slot]);
    }

    /** How full a node is, from 0 to 1, as the mean of CPU and memory. */
    float fullness(int slot) {
        return 1 - (freeCpuMhz[slot] * perCpuMhz[slot] + freeMemoryMb[slot] * perMemoryMb[slot]) / 2;
    }
}
