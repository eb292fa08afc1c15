package dev.caravan.cluster.membership;

import dev.caravan.cluster.Enrolment;
import dev.caravan.cluster.LogStatus;
import dev.caravan.cluster.Member;
import dev.caravan.cluster.RaftLog;
import dev.caravan.cluster.gossip.Advertisement;
import dev.caravan.cluster.gossip.Gossip;
import dev.caravan.cluster.gossip.KnownServer;
import dev.caravan.model.cluster.AutopilotHealth;
import dev.caravan.model.codec.BinaryCodec;
import dev.caravan.protocol.Audience;
import dev.caravan.protocol.RpcServer;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the set of servers right, on a thread of its own: it enrols a new server, and on the leader obeys {@link Autopilot}. */
final class Steward implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Steward.class);
    private static final Duration ROUND = Duration.ofMillis(500);
    private static final Duration ROUND_ALONE = Duration.ofSeconds(2);
    private static final Duration ROUND_UNTIL_ENROLLED = Duration.ofMillis(100);

    private final RaftLog log;
    private final Gossip gossip;
    private final Connections connections;
    private final Cluster.Host host;
    private final Supplier<Report> ownReport;
    private final Inquiries inquiries;
    private final Founding founding;
    private final Thread thread = Thread.ofVirtual().name("steward").unstarted(this::run);
    private final Semaphore wakeUps = new Semaphore(0);
    private volatile CompletableFuture<AutopilotHealth> health = new CompletableFuture<>();
    private volatile @Nullable AutopilotHealth latest;
    private @Nullable Thread change;
    private Autopilot autopilot;
    private long term = -1;

    Steward(RaftLog log, Gossip gossip, Connections connections, Cluster.Host host, Supplier<Report> ownReport) {
        this.log = log;
        this.gossip = gossip;
        this.connections = connections;
        this.host = host;
        this.ownReport = ownReport;
        inquiries = new Inquiries(connections, gossip.self().region());
        founding = new Founding(log, gossip.self(), connections);
        autopilot = new Autopilot(log.config().heartbeatInterval());
    }

    void start(RpcServer rpc) {
        rpc.register(
                Inquiries.STREAM,
                Audience.OWN_SERVERS,
                (stream, _) -> stream.send(BinaryCodec.write(Report.class, ownReport.get())));
        rpc.register(Founding.STREAM, Audience.OWN_SERVERS, (stream, _) -> founding.answer(stream));
        thread.start();
    }

    /** Completes with the next judgement, which only a leader makes. */
    CompletableFuture<AutopilotHealth> nextHealth() {
        CompletableFuture<AutopilotHealth> next = health;
        wakeUp();
        return next;
    }

    Optional<AutopilotHealth> latestHealth() {
        return Optional.ofNullable(latest);
    }

    void wakeUp() {
        wakeUps.release();
    }

    private void run() {
        try {
            while (true) {
                try {
                    round();
                } catch (IOException e) {
                    host.giveUp(e);
                    return;
                } catch (RuntimeException e) {
                    LOG.warn("could not look after the servers: {}", e.toString());
                }
                var _ = wakeUps.tryAcquire(pause().toMillis(), TimeUnit.MILLISECONDS);
                wakeUps.drainPermits();
            }
        } catch (InterruptedException _) {
            // Closed.
        }
    }

    private Duration pause() {
        if (log.enrolment().isEmpty()) return ROUND_UNTIL_ENROLLED;
        return gossip.servers().size() > 1 ? ROUND : ROUND_ALONE;
    }

    private void round() throws IOException, InterruptedException {
        Advertisement self = gossip.self();
        List<KnownServer> everyone = gossip.servers();
        Map<String, KnownServer> region = new TreeMap<>();
        everyone.stream()
                .filter(server -> server.about().region().equals(self.region()))
                .forEach(server -> region.put(server.about().id(), server));
        List<Advertisement> others = region.values().stream()
                .filter(server -> server.isAlive() && !server.about().id().equals(self.id()))
                .map(KnownServer::about)
                .toList();
        others.forEach(other -> log.locate(other.id(), other.rpc().toString()));

        LogStatus status = log.status();
        Map<String, String> addresses = new HashMap<>();
        status.members().forEach(member -> addresses.put(member.id(), member.address()));
        others.forEach(other -> addresses.put(other.id(), other.rpc().toString()));
        addresses.remove(self.id());
        Set<String> wanted = new HashSet<>(addresses.values());
        everyone.stream()
                .filter(KnownServer::isAlive)
                .forEach(server -> wanted.add(server.about().rpc().toString()));
        connections.keepOnly(wanted);

        Enrolment enrolment = log.enrolment().orElse(null);
        if (enrolment == null) founding.step(others, inquiries.ask(addresses));
        else if (status.leads()) lead(enrolment, status, region, addresses);
    }

    private void lead(
            Enrolment enrolment, LogStatus status, Map<String, KnownServer> region, Map<String, String> addresses)
            throws InterruptedException {
        if (status.term() != term) autopilot = new Autopilot(log.config().heartbeatInterval());
        term = status.term();
        Map<String, Report> reports = new HashMap<>(inquiries.ask(addresses));
        reports.put(status.selfId(), ownReport.get());
        var picture = new Autopilot.Picture(
                enrolment.cluster(),
                status,
                region,
                gossip.idsThatLeft(),
                reports,
                host.autopilot(),
                host.featureLevel(),
                Instant.now());
        CompletableFuture<AutopilotHealth> awaited = health;
        health = new CompletableFuture<>();
        latest = autopilot.judge(picture);
        awaited.complete(latest);

        // A server that is being added is not among the members yet, so the level waits for it.
        if ((change != null && change.isAlive()) || !log.status().members().equals(status.members())) return;
        int common = Autopilot.commonFeatureLevel(picture);
        if (common > picture.featureLevel()) host.raiseFeatureLevel(common);
        else
            autopilot
                    .nextStep(picture)
                    .ifPresent(step -> change = Thread.startVirtualThread(() -> take(step, status.members(), region)));
    }

    private void take(Autopilot.Step step, List<Member> before, Map<String, KnownServer> region) {
        LOG.info(step.reason());
        try {
            log.reconfigure(before, step.members());
        } catch (IOException | RuntimeException e) {
            LOG.warn("did not succeed in {}: {}", step.reason(), e.getMessage());
            return;
        }
        for (Member member : before) {
            KnownServer known = region.get(member.id());
            boolean isGone = step.members().stream().noneMatch(kept -> kept.id().equals(member.id()));
            if (isGone && known != null && known.status() == KnownServer.Status.FAILED)
                gossip.forceLeave(known.about().name(), false);
        }
    }

    @Override
    public void close() {
        thread.interrupt();
    }
}
