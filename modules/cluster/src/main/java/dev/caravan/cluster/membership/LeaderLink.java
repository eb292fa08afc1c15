package dev.caravan.cluster.membership;

import dev.caravan.cluster.LogStatus;
import dev.caravan.cluster.Member;
import dev.caravan.cluster.RaftLog;
import dev.caravan.protocol.Audience;
import dev.caravan.protocol.MessageStream;
import dev.caravan.protocol.Peer;
import dev.caravan.protocol.RpcServer;
import dev.caravan.protocol.Transport;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A follower's connection to its leader, which lasts for that leader's term, so that nothing waits on a deposed one.
 *
 * <p>It also keeps one idle stream open. When the leader's process dies, its machine resets that stream and refuses a new
 * one, and the followers elect another at once, where a machine that falls silent costs the election timeout.
 */
final class LeaderLink implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LeaderLink.class);
    private static final String STREAM = "cluster.vigil";
    private static final Duration LOOK_EVERY = Duration.ofMillis(200);
    private static final Duration LOOK_WHILE_LEADING = Duration.ofSeconds(1);

    /** Followers stand in turn, so that they do not split the vote. */
    private static final Duration TURN = Duration.ofMillis(250);

    /** Lets a leader that handed over send the answers that it owes. */
    private static final Duration LINGER = Duration.ofSeconds(1);

    private record Link(Member leader, long term, Peer peer) {}

    private final RaftLog log;
    private final Transport transport;
    private final Connections connections;
    private final String region;
    private final Thread thread = Thread.ofVirtual().name("leader-link").unstarted(this::run);
    private @Nullable Link link;

    LeaderLink(RaftLog log, Transport transport, Connections connections, String region) {
        this.connections = connections;
        this.region = region;
        this.log = log;
        this.transport = transport;
    }

    void start(RpcServer rpc) {
        rpc.register(STREAM, Audience.OWN_SERVERS, (stream, _) -> {
            stream.send(new byte[0]);
            stream.receive();
        });
        thread.start();
    }

    /** Empty unless another server is known to lead. */
    Optional<Peer> peer() {
        return Optional.ofNullable(current()).map(Link::peer);
    }

    private synchronized @Nullable Link current() {
        LogStatus status = log.status();
        Member leader = status.leads() ? null : status.leader().orElse(null);
        Link old = link;
        if (old != null && old.leader.equals(leader) && old.term == status.term()) return old;
        if (old != null)
            CompletableFuture.delayedExecutor(LINGER.toMillis(), TimeUnit.MILLISECONDS)
                    .execute(old.peer::close);
        link = leader == null ? null : new Link(leader, status.term(), transport.ownServer(leader.address()));
        return link;
    }

    private void run() {
        try {
            Link watched = null;
            while (true) {
                Link now = current();
                boolean reached = now != null && keepVigil(now);
                // One that was never reached may be fine, and only this server cut off.
                if (!reached && now != null && now.equals(watched)) standInTurn(now);
                watched = reached ? now : null;
                if (reached) Thread.sleep(Duration.ofMillis(10));
                else Thread.sleep(log.status().leads() ? LOOK_WHILE_LEADING : LOOK_EVERY);
            }
        } catch (InterruptedException _) {
            // Closed.
        }
    }

    /** Returns when the stream or the term ends: false if the leader was not there at all. */
    private boolean keepVigil(Link kept) {
        boolean reached = false;
        try (MessageStream stream = kept.peer.open(STREAM)) {
            while (kept.equals(current())) {
                try {
                    if (stream.receive(LOOK_EVERY) == null) break;
                    reached = true;
                } catch (SocketTimeoutException _) {
                    // Silence is for the election timeout to judge.
                }
            }
        } catch (IOException e) {
            LOG.debug("lost the connection to the leader: {}", e.getMessage());
        }
        return reached;
    }

    /** The longest log goes first, since the others would not vote for a shorter one. */
    private void standInTurn(Link lost) throws InterruptedException {
        LogStatus status = log.status();
        Map<String, String> others = new HashMap<>();
        status.voters().forEach(voter -> others.put(voter.id(), voter.address()));
        others.remove(lost.leader.id());
        if (others.remove(status.selfId()) == null || status.term() != lost.term) return;
        long place = new Inquiries(connections, region)
                .ask(others).values().stream()
                        .filter(other -> other.lastIndex() > status.lastIndex()
                                || (other.lastIndex() == status.lastIndex()
                                        && other.id().compareTo(status.selfId()) < 0))
                        .count();
        Thread.sleep(TURN.multipliedBy(place));
        if (log.status().term() != lost.term) return;
        try {
            LOG.info("the leader at {} is gone, so this server stands for election", lost.leader.address());
            log.standForElection(lost.leader.id(), lost.term);
        } catch (IOException e) {
            LOG.debug("could not stand for election: {}", e.getMessage());
        }
    }

    @Override
    public synchronized void close() {
        thread.interrupt();
        if (link != null) link.peer.close();
    }
}
