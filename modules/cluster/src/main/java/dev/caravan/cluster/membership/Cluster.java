package dev.caravan.cluster.membership;

import dev.caravan.cluster.LogStatus;
import dev.caravan.cluster.Member;
import dev.caravan.cluster.RaftLog;
import dev.caravan.cluster.gossip.Advertisement;
import dev.caravan.cluster.gossip.Gossip;
import dev.caravan.cluster.gossip.KnownServer;
import dev.caravan.model.Release;
import dev.caravan.model.cluster.AutopilotConfiguration;
import dev.caravan.model.cluster.AutopilotHealth;
import dev.caravan.protocol.MessageStream;
import dev.caravan.protocol.Peer;
import dev.caravan.protocol.RpcServer;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One server's place among the others: who they are, who leads, and how to reach them. Safe for any thread. */
public final class Cluster implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Cluster.class);
    private static final Duration LEAVE_TIMEOUT = Duration.ofSeconds(5);
    private static final Duration HEALTH_TIMEOUT = Duration.ofSeconds(5);

    /** What the cluster needs of the state that its log drives. */
    public interface Host {
        AutopilotConfiguration autopilot();

        int featureLevel();

        /** Every member can apply this level. Returns once the state has it. */
        void raiseFeatureLevel(int level);

        /** This server cannot become part of a cluster, and its process should end. */
        void giveUp(IOException cause);
    }

    private final ClusterConfig config;
    private final RaftLog log;
    private final Host host;
    private final Gossip gossip;
    private final Connections connections;
    private final LeaderLink leaderLink;
    private final Steward steward;
    private final Thread joiner = Thread.ofVirtual().name("join").unstarted(this::join);
    private volatile boolean leaving;

    /** Takes the gossip port, but tells nobody of this server until {@link #start}. */
    public Cluster(ClusterConfig config, RaftLog log, RpcServer rpc, Host host) throws IOException {
        this.config = config;
        this.log = log;
        this.host = host;
        var self = new Advertisement(
                config.name(),
                log.selfId(),
                config.region(),
                config.datacenter(),
                config.gossip(),
                config.rpc(),
                config.expect(),
                Release.NOMAD_VERSION,
                config.featureLevel());
        gossip = new Gossip(self, config.gossipBind(), config.folder(), config.gossipKey());
        connections = new Connections(rpc.transport());
        leaderLink = new LeaderLink(log, rpc.transport(), connections, config.region());
        steward = new Steward(log, gossip, connections, host, this::report);
    }

    public void start(RpcServer rpc) {
        leaderLink.start(rpc);
        steward.start(rpc);
        gossip.start();
        joiner.start();
        if (log.enrolment().isPresent()) return;
        if (config.expect() > 1)
            LOG.info("waiting to meet {} more servers, or the region's cluster", config.expect() - 1);
        else LOG.info("waiting to join the region's cluster. To found one instead, set server.bootstrap_expect");
    }

    private void join() {
        try {
            config.join().follow(gossip);
        } catch (IOException e) {
            host.giveUp(e);
        } catch (InterruptedException _) {
            // Closed.
        }
    }

    private Report report() {
        LogStatus status = log.status();
        return new Report(
                status.selfId(),
                log.enrolment().orElse(null),
                leaving,
                config.featureLevel(),
                status.term(),
                status.lastIndex(),
                status.leader().isPresent() ? status.lastContact() : null);
    }

    public Gossip gossip() {
        return gossip;
    }

    /** Those with a server that has not left, in order. */
    public List<String> regions() {
        return gossip.servers().stream()
                .filter(server -> server.status() != KnownServer.Status.LEFT)
                .map(server -> server.about().region())
                .distinct()
                .sorted()
                .toList();
    }

    /** Empty unless another server is known to lead. Its streams fail soon after that one's term ends. */
    public Optional<Peer> leader() {
        return leaderLink.peer();
    }

    /** A stream to any live server of a region. */
    public MessageStream openToRegion(String region, String stream) throws IOException {
        List<KnownServer> servers = new ArrayList<>(gossip.servers());
        Collections.shuffle(servers, ThreadLocalRandom.current());
        String reason = regions().contains(region)
                ? "none of its servers is alive"
                : "the regions are " + String.join(", ", regions());
        for (KnownServer server : servers) {
            if (!server.isAlive() || !server.about().region().equals(region)) continue;
            try {
                return openTo(server.about(), stream);
            } catch (IOException e) {
                reason = String.valueOf(e.getMessage());
            }
        }
        throw new IOException("No path to region \"%s\": %s".formatted(region, reason));
    }

    public MessageStream openTo(Advertisement server, String stream) throws IOException {
        return connections.open(server.region(), server.rpc().toString(), stream);
    }

    /** To be called when this server begins to lead. */
    public void leadershipBegan() {
        steward.wakeUp();
    }

    /** As this server last judged it, with no wait. */
    public Optional<AutopilotHealth> latestHealth() {
        return steward.latestHealth();
    }

    /** @throws IOException unless this server leads */
    public AutopilotHealth health() throws IOException, InterruptedException {
        try {
            return steward.nextHealth().get(HEALTH_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException | TimeoutException e) {
            throw new IOException("No cluster leader", e);
        }
    }

    /** On the leader. A server that lives is soon added again. */
    public void removePeer(Member member) throws IOException {
        if (member.id().equals(log.selfId()))
            throw new IOException("the leader cannot remove itself: transfer its leadership first");
        List<Member> members = log.status().members();
        log.reconfigure(
                members,
                members.stream()
                        .filter(other -> !other.id().equals(member.id()))
                        .toList());
        LOG.info("removed the server at {}, as an operator asked", member.address());
    }

    /** On the leader. */
    public void transferLeadership(Member heir) throws IOException {
        if (!heir.voter()) throw new IOException("the server at " + heir.address() + " has no vote, so it cannot lead");
        log.transferLeadership(heir.id());
    }

    /** Gives up this server's vote, unless it is the only one, and tells all others that it has gone for good. */
    public void leave() throws InterruptedException {
        LOG.info("leaving the cluster");
        handOver();
        leaving = true;
        // A follower is not told of its removal, but the leader then falls silent.
        long deadline = System.nanoTime() + LEAVE_TIMEOUT.toNanos();
        while (System.nanoTime() < deadline && isStillFollowing()) Thread.sleep(50);
        gossip.leave(config.rejoinAfterLeave());
    }

    private boolean isStillFollowing() {
        LogStatus status = log.status();
        return !status.leads()
                && status.member(status.selfId()).isPresent()
                && status.lastContact().compareTo(log.config().electionTimeout()) < 0;
    }

    private void handOver() {
        for (Member heir : log.status().voters()) {
            if (!log.status().leads()) return;
            try {
                if (!heir.id().equals(log.selfId())) log.transferLeadership(heir.id());
            } catch (IOException e) {
                LOG.warn("the server at {} did not take over: {}", heir.address(), e.getMessage());
            }
        }
    }

    @Override
    public void close() throws IOException {
        joiner.interrupt();
        steward.close();
        leaderLink.close();
        connections.close();
        gossip.close();
    }
}
