package dev.caravan.server;

import dev.caravan.cluster.RaftLog;
import dev.caravan.cluster.membership.Cluster;
import dev.caravan.protocol.MessageStream;
import dev.caravan.protocol.Peer;
import dev.caravan.server.leader.Leader;
import dev.caravan.state.Refusal;
import dev.caravan.state.State;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a {@link LeaderLoop} while this server leads, and finds the leader while it does not. Safe for any thread. */
final class Terms {
    private static final Logger LOG = LoggerFactory.getLogger(Terms.class);
    private static final Duration LOOK_AGAIN_AFTER = Duration.ofMillis(10);

    private final RaftLog log;
    private final Cluster cluster;
    private final Replica replica;
    private final Function<State, Leader> newLeader;
    private volatile @Nullable LeaderLoop loop;

    Terms(RaftLog log, Cluster cluster, Replica replica, Function<State, Leader> newLeader) {
        this.log = log;
        this.cluster = cluster;
        this.replica = replica;
        this.newLeader = newLeader;
    }

    synchronized void begin() {
        startLoop();
        cluster.leadershipBegan();
        LOG.info("cluster leadership acquired");
    }

    synchronized void end() {
        stopLoop();
        LOG.info("cluster leadership lost");
    }

    /** Writes an entry that replaces the whole state, and leads on from the result. */
    synchronized void replaceState(byte[] entry) {
        if (loop == null) throw Server.noLeader();
        stopLoop();
        try {
            Server.await(log.append(entry));
        } catch (Refusal _) {
            throw Refusal.unavailable(
                    "leadership was lost before the restore was confirmed, so it may or may not take effect");
        } finally {
            startLoop();
        }
    }

    private void startLoop() {
        LeaderLoop started = new LeaderLoop(log, replica, newLeader);
        started.start();
        loop = started;
    }

    private void stopLoop() {
        LeaderLoop running = loop;
        loop = null;
        if (running != null) running.close();
    }

    boolean leads() {
        return loop != null;
    }

    /** Waits out an election, and is refused unless this server wins it. */
    LeaderLoop loop() {
        for (long deadline = deadline(); ; pause(deadline)) {
            LeaderLoop running = loop;
            if (running != null) return running;
            if (cluster.leader().isPresent())
                throw Refusal.unavailable("No cluster leader here: leadership has moved to another server");
        }
    }

    /** Waits out an election. Empty if this server leads. */
    Optional<MessageStream> openToLeader(String stream) {
        for (long deadline = deadline(); loop == null; pause(deadline)) {
            Peer leader = cluster.leader().orElse(null);
            try {
                if (leader != null) return Optional.of(leader.open(stream));
            } catch (IOException e) {
                LOG.trace("cannot reach the leader: {}", e.getMessage());
            }
        }
        return Optional.empty();
    }

    private static long deadline() {
        return System.nanoTime() + Server.LEADER_WAIT.toNanos();
    }

    private static void pause(long deadline) {
        if (System.nanoTime() - deadline > 0) throw Server.noLeader();
        try {
            Thread.sleep(LOOK_AGAIN_AFTER);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw Refusal.unavailable("the server is shutting down");
        }
    }
}
