package dev.caravan.server.leader;

import dev.caravan.model.Id;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.node.Node;
import dev.caravan.server.ServerSettings;
import dev.caravan.state.Change;
import dev.caravan.state.Changes;
import dev.caravan.state.State;
import dev.caravan.state.command.NodeCommand;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Says when a node has been silent for too long, and again whenever the {@code lost_after} of an allocation on it is
 * over. Heartbeats themselves stay out of the log.
 */
public final class Heartbeats implements Duty {
    private static final Logger LOG = LoggerFactory.getLogger(Heartbeats.class);

    private final ServerSettings.HeartbeatTiming timing;
    private final Stopwatch watched;
    /** By the stopwatch, so that a pause of the server or a jump of its clock is not taken for a node's silence. */
    private final Map<Id, Duration> deadlines = new ConcurrentHashMap<>();
    /** For each disconnected node, when the next of its allocations has been awaited for long enough. */
    private final Map<Id, Instant> expiries = new TreeMap<>();

    Heartbeats(State state, ServerSettings.HeartbeatTiming timing, Instant now) {
        this.timing = timing;
        watched = new Stopwatch(now);
        state.nodes().all().forEach(node -> {
            if (node.status() == Node.Status.DISCONNECTED) expiries.put(node.id(), Instant.MIN);
            else if (node.status() != Node.Status.DOWN) deadlines.put(node.id(), timing.failoverTtl());
        });
    }

    /** Notes that a node is alive, and returns how soon it should say so again. Safe for any thread. */
    public Duration beat(Id node, Instant now) {
        Duration ttl = ttl();
        deadlines.put(node, watched.at(now).plus(ttl).plus(timing.grace()));
        return ttl.dividedBy(2);
    }

    private Duration ttl() {
        Duration spaced = Duration.ofMillis((long) (1000 * deadlines.size() / timing.maxPerSecond()));
        return spaced.compareTo(timing.minTtl()) > 0 ? spaced : timing.minTtl();
    }

    @Override
    public void follow(State state, Changes changes) {
        for (Change<Node> change : changes.nodes()) {
            Id node = change.latest().id();
            if (change.after() == null) deadlines.remove(node);
            if (change.after() != null && change.latest().status() == Node.Status.DISCONNECTED)
                expiries.put(node, Instant.MIN);
            else expiries.remove(node);
        }
    }

    @Override
    public Instant run(Leader leader, Instant now) {
        if (!watched.wind(now)) return watched.nextWinding();
        Duration time = watched.at(now);
        Predicate<Duration> hasPassed = deadline -> deadline.compareTo(time) < 0;
        List<Id> silent = deadlines.entrySet().stream()
                .filter(entry -> hasPassed.test(entry.getValue()))
                .map(Map.Entry::getKey)
                .sorted()
                .toList();
        for (Id node : silent) {
            if (deadlines.computeIfPresent(node, (_, deadline) -> hasPassed.test(deadline) ? null : deadline) != null)
                continue;
            LOG.warn("node {} missed its heartbeat", node);
            leader.propose(new NodeCommand.MarkNodeDown(node));
        }
        expire(leader, now);
        return watched.nextWinding();
    }

    private void expire(Leader leader, Instant now) {
        List<Id> due = expiries.entrySet().stream()
                .filter(entry -> !entry.getValue().isAfter(now))
                .map(Map.Entry::getKey)
                .toList();
        for (Id node : due) {
            leader.propose(new NodeCommand.MarkNodeDown(node));
            expiries.computeIfPresent(
                    node,
                    (_, _) -> leader.state().allocationsOn(node).stream()
                            .filter(Allocation::isUnknown)
                            .map(Allocation::awaitedUntil)
                            .filter(now::isBefore)
                            .min(Instant::compareTo)
                            .orElse(now));
        }
    }
}
