package dev.caravan.server.simulation;

import dev.caravan.model.Bytes;
import dev.caravan.model.Id;
import dev.caravan.model.JobKey;
import dev.caravan.model.alloc.AllocReport;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.deployment.Deployment;
import dev.caravan.model.eval.Schedulers;
import dev.caravan.model.namespace.Namespace;
import dev.caravan.model.node.Node;
import dev.caravan.model.node.NodeProfile;
import dev.caravan.model.version.StoredJob;
import dev.caravan.server.ServerSettings;
import dev.caravan.server.leader.Controls;
import dev.caravan.server.leader.GarbageCollector;
import dev.caravan.server.leader.Leader;
import dev.caravan.state.Applied;
import dev.caravan.state.State;
import dev.caravan.state.StateFormat;
import dev.caravan.state.command.AllocationCommand;
import dev.caravan.state.command.Command;
import dev.caravan.state.command.JobCommand;
import dev.caravan.state.command.NodeCommand;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.BiConsumer;

/**
 * The real leader, scheduler and state with pretend nodes, on one thread and a fake clock. Every batch is also decoded and
 * applied as another server would, and the {@link Invariants} are checked after every command.
 */
final class SimulatedCluster {
    static final Instant START = Instant.parse("2030-01-01T00:00:00Z");
    private static final Duration TICK = Duration.ofSeconds(1);
    private static final int MOST_PLANS = 300;

    /** A leader may take so much of each jump of its clock for time in which nodes were silent. */
    private static final Duration JUMP_ERROR = Duration.ofMillis(2500);

    final List<SimulatedNode> nodes = new ArrayList<>();
    final List<Bytes> log = new ArrayList<>();

    private final SplittableRandom random;
    private final Map<Id, Instant> lastHeard = new HashMap<>();
    private final List<BiConsumer<State, Applied>> observers = new ArrayList<>();
    private Instant now = START;
    final Controls controls = new Controls(Schedulers.DEFAULT, () -> now);
    private State committed = State.initial();
    private Leader leader;
    private Instant elected = now;
    private State snapshot = committed;
    private int entriesInSnapshot;
    private int term;

    SimulatedCluster(long seed) {
        random = new SplittableRandom(seed);

        elect();
    }

    /** With nodes of 1,000 MHz and 1,000 MiB, in racks r0 and r1 by turns. */
    static SimulatedCluster withNodes(int count) {
        SimulatedCluster cluster = new SimulatedCluster(1);
        for (int i = 0; i < count; i++) cluster.addNode(1000, 1000, Map.of("rack", "r" + i % 2));
        return cluster;
    }

    SimulatedNode addNode(long cpuMhz, long memoryMb, Map<String, String> meta) {
        SimulatedNode node = new SimulatedNode(nodes.size(), cpuMhz, memoryMb, meta);
        nodes.add(node);
        hear(node.profile);
        settle();
        return node;
    }

    State state() {
        return committed;
    }

    int term() {
        return term;
    }

    /** Shows the observer each command that commits, with the state before it. */
    void observe(BiConsumer<State, Applied> observer) {
        observers.add(observer);
    }

    Instant now() {
        return now;
    }

    /** Proposes a command and leaves it uncommitted, so that a change of leader loses it. */
    Applied propose(Command command) {
        return leader.propose(command);
    }

    Applied submit(Command command) {
        Applied applied = propose(command);
        settle();
        return applied;
    }

    void run(TestJob job) {
        submit(new JobCommand.RegisterJob(job.build(), null, null, 0));
    }

    void collectGarbage() {
        GarbageCollector.collect(leader, ServerSettings.Retention.NONE);
        settle();
    }

    /** A new leader, which starts from a snapshot of what has committed. */
    void elect() {
        takeSnapshot();
        lead(snapshot);
    }

    /** A follower becomes the leader. */
    void handOver() {
        lead(committed);
    }

    void takeSnapshot() {
        ByteArrayOutputStream written = new ByteArrayOutputStream();
        StateFormat.writeSnapshot(committed, written);
        snapshot = StateFormat.readSnapshot(new ByteArrayInputStream(written.toByteArray()));
        entriesInSnapshot = log.size();
        Expect.that(snapshot.equals(committed), "a snapshot's round trip gives the same state", committed.index());
    }

    /** A server that starts from its latest snapshot and the log after it, or from the whole log, and then leads. */
    void restart(boolean fromSnapshot) {
        State state = fromSnapshot ? snapshot : State.initial();
        for (Bytes entry : log.subList(fromSnapshot ? entriesInSnapshot : 0, log.size())) {
            state = StateFormat.applyEntry(state, entry.toArray()).getLast().state();
        }
        Expect.that(state.equals(committed), "a restart gives the same state", committed.index());
        lead(state);
    }

    private void lead(State state) {
        committed = state;
        leader = new Leader(state, ServerSettings.DEFAULT, controls, () -> now, random.split());
        elected = now;
        term++;
    }

    /** Moves the clock with nothing running, as when no server leads. */
    void skip(Duration span) {
        now = now.plus(span);
    }

    /** The servers' clock is set, forwards or back, with no time passing. */
    void jumpClock(Duration span) {
        now = now.plus(span);
        Duration unnoticed = span.minus(JUMP_ERROR);
        elected = elected.plus(unnoticed);
        lastHeard.replaceAll((_, time) -> time.plus(unnoticed));
    }

    void advance(Duration span) {
        for (Instant end = now.plus(span); now.isBefore(end); ) {
            now = now.plus(TICK);
            for (SimulatedNode node : nodes) {
                if (!node.connected) continue;
                hear(node.profile);
                Map<Id, AllocReport> reports = node.reports(committed, now);
                if (!reports.isEmpty()) propose(new AllocationCommand.ReportAllocations(node.id(), reports));
            }
            settle();
        }
    }

    void hear(NodeProfile node) {
        leader.heartbeats().beat(node.id(), now);
        lastHeard.put(node.id(), now);
        Node known = committed.nodes().get(node.id());
        if (known == null || known.status() != Node.Status.READY) propose(new NodeCommand.RegisterNode(node));
    }

    void advanceSeconds(int seconds) {
        advance(Duration.ofSeconds(seconds));
    }

    /** Lets the leader do all that is due, and commits it. */
    void settle() {
        long index;
        int rounds = 0;
        do {
            index = leader.state().index();
            while (rounds < MOST_PLANS && leader.scheduleOne()) rounds++;
            leader.runDuties();
        } while (leader.state().index() != index);
        work(0);
        // Only now, so that a trace shows the plans.
        Expect.that(rounds < MOST_PLANS, "the scheduler comes to an end", index);
    }

    /** Lets the leader make no more than so many plans, and commits what it has. */
    void work(int plans) {
        for (int i = 0; i < plans; i++) leader.scheduleOne();
        leader.runDuties();
        for (var batch = leader.takeBatch(); batch.isPresent(); batch = leader.takeBatch()) commit(batch.get());
    }

    private void commit(Leader.Batch batch) {
        log.add(Bytes.copyOf(batch.entry()));
        for (Applied step : StateFormat.applyEntry(committed, batch.entry())) {
            for (var observer : observers) observer.accept(committed, step);
            Invariants.check(committed, step);
            OutageInvariants.check(
                    step, now, id -> Collections.max(List.of(elected, lastHeard.getOrDefault(id, elected))));
            committed = step.state();
        }
        Expect.that(
                committed.equals(batch.steps().getLast().state()),
                "a follower's state equals the leader's",
                committed.index());
        // With the leader's rows, the next comparison passes quickly over all that has not changed.
        committed = batch.steps().getLast().state();
    }

    static JobKey key(String job) {
        return new JobKey(Namespace.DEFAULT, job);
    }

    StoredJob job(String id) {
        return committed.jobs().at(key(id));
    }

    List<Allocation> all(String job) {
        return committed.allocationsOf(key(job));
    }

    List<Allocation> live(String job) {
        return all(job).stream().filter(Allocation::isLive).toList();
    }

    List<Long> liveVersions(String job) {
        return live(job).stream()
                .map(allocation -> allocation.spec().version())
                .sorted()
                .toList();
    }

    Deployment deployment(String job) {
        return committed.latestDeployment(key(job)).orElseThrow();
    }

    SimulatedNode nodeOf(Allocation allocation) {
        return nodes.stream()
                .filter(node -> node.id().equals(allocation.nodeId()))
                .findFirst()
                .orElseThrow();
    }

    void crash(Allocation allocation) {
        submit(new AllocationCommand.ReportAllocations(
                allocation.nodeId(), Map.of(allocation.id(), SimulatedNode.failed(allocation, now))));
    }
}
