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
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Says when a node has been silent for too long, and again whenever the {@code lost_after} of an allocation on it is
 * over. Heartbeats themselves stay out of the log.
 */
public final class Heartbeats implements Duty {
    private static final Logger LOG = LoggerFactory.getLogger(Heartbeats.class);
    private static final Duration CHECK_INTERVAL = Duration.ofMillis(500);

    /** Being later than this means that the server was paused or its clock jumped, not that nodes were silent. */
    private static final Duration TOLERATED_LATENESS = Duration.ofSeconds(2);

    private final ServerSettings.HeartbeatTiming timing;
    /** By the time that this leader has been watching, which no pause and no jump of the clock adds to. */
    private final Map<Id, Duration> deadlines = new ConcurrentHashMap<>();
    /** For each disconnected node, when the next of its allocations has been awaited for long enough. */
    private final Map<Id, Instant> expiries = new TreeMap<>();

    private volatile Watched watched;

    /** How long this leader had been watching at its last check, and what the clock said then. */
    private record Watched(Duration time, Instant clock) {
        boolean leadsSmoothlyTo(Instant now) {
            Duration since = Duration.between(clock, now);
            return !since.isNegative() && since.compareTo(CHECK_INTERVAL.plus(TOLERATED_LATENESS)) <= 0;
        }

        Duration at(Instant now) {
            return time.plus(leadsSmoothlyTo(now) ? Duration.between(clock, now) : CHECK_INTERVAL);
        }
    }

    Heartbeats(State state, ServerSettings.HeartbeatTiming timing, Instant now) {
        this.timing = timing;
        watched = new Watched(CHECK_INTERVAL.negated(), now.minus(CHECK_INTERVAL));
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
        Instant nextCheck = watched.clock().plus(CHECK_INTERVAL);
        if (now.isBefore(nextCheck) && watched.leadsSmoothlyTo(now)) return nextCheck;
        watched = new Watched(watched.at(now), now);
        List<Id> silent = deadlines.entrySet().stream()
                .filter(entry -> hasPassed(entry.getValue()))
                .map(Map.Entry::getKey)
                .sorted()
                .toList();
        for (Id node : silent) {
            if (deadlines.computeIfPresent(node, (_, deadline) -> hasPassed(deadline) ? null : deadline) != null)
                continue;
            LOG.warn("node {} missed its heartbeat", node);
            leader.propose(new NodeCommand.MarkNodeDown(node));
        }
        expire(leader, now);
        return now.plus(CHECK_INTERVAL);
    }

    private boolean hasPassed(Duration deadline) {
        return deadline.compareTo(watched.time()) < 0;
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
