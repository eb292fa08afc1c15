package dev.caravan.cluster;

import dev.caravan.protocol.RpcServer;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.ratis.util.ExitUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The replicated log on Apache Ratis. A new one holds nothing, and hears from no leader, until it is enrolled. */
public final class RaftLog implements ReplicatedLog {
    private static final Logger LOG = LoggerFactory.getLogger(RaftLog.class);

    private final LogConfig config;
    private final DataFolder folder;
    private final RpcServer rpc;
    private final LogApplier applier;
    private final Proposer proposer = new Proposer();
    private final Leadership leadership;
    private final AddressBook addresses = new AddressBook();

    private volatile @Nullable Engine engine;
    private boolean closed;

    private RaftLog(LogConfig config, DataFolder folder, RpcServer rpc, LogApplier applier) {
        this.config = config;
        this.folder = folder;
        this.rpc = rpc;
        this.applier = applier;
        leadership = new Leadership(applier, proposer);
        addresses.locate(folder.serverId(), config.address());
    }

    /**
     * Checks the folder, restores the latest snapshot, and starts. The rest of the log is applied in the background,
     * once there is a leader; a lone server becomes that at once. The RPC server need not be listening yet.
     *
     * @throws IOException with a message for the operator if the folder is in use, damaged, or of a newer format
     */
    public static RaftLog open(LogConfig config, RpcServer rpc, LogApplier applier) throws IOException {
        ExitUtils.disableSystemExit();
        RaftLog log = new RaftLog(config, DataFolder.open(config.folder()), rpc, applier);
        try {
            log.resume();
            return log;
        } catch (IOException | RuntimeException e) {
            log.close();
            throw e;
        }
    }

    private void resume() throws IOException {
        folder.verify();
        QuorumRecovery.runIfAskedFor(folder, config);
        Enrolment enrolment = folder.enrolment().orElse(null);
        if (enrolment != null) start(enrolment);
        else if (config.foundsAlone() || folder.holdsLog())
            enrol(new Enrolment(selfId(), List.of(new Member(selfId(), config.address(), true))));
    }

    public String selfId() {
        return folder.serverId();
    }

    public LogConfig config() {
        return config;
    }

    /** Empty until the log is ready to hear from its cluster's leader. */
    public Optional<Enrolment> enrolment() {
        return engine == null ? Optional.empty() : folder.enrolment();
    }

    /** Makes the log part of a cluster, for good. Unless it is a founder, the leader must then add it. */
    public synchronized void enrol(Enrolment enrolment) throws IOException {
        if (closed || engine != null) return;
        folder.enrol(enrolment);
        start(enrolment);
    }

    private void start(Enrolment enrolment) throws IOException {
        boolean isFounder =
                enrolment.founders().stream().anyMatch(founder -> founder.id().equals(selfId()));
        Machine machine = new Machine(applier, new Compactor(config, folder.snapshots()), proposer, leadership);
        engine = new Engine(
                config,
                folder,
                isFounder ? enrolment.founders() : List.of(),
                machine,
                new RaftTransport.Wiring(rpc, addresses, new AtomicLong(System.nanoTime())));
    }

    /** Says where a server is now, whatever address the log has for it. */
    public void locate(String id, String address) {
        addresses.locate(id, address);
    }

    @Override
    public CompletableFuture<Object> append(byte[] command) {
        if (command.length <= MAX_COMMAND_BYTES) return proposer.propose(command);
        return CompletableFuture.failedFuture(new IllegalArgumentException(
                "a write of " + command.length + " bytes is over the limit of " + (MAX_COMMAND_BYTES >> 20) + " MiB"));
    }

    /** Ratis's own linearizable read skips the quorum when nothing new was committed, so this commits an entry. */
    @Override
    public CompletableFuture<Void> barrier() {
        Engine running = engine;
        if (running != null && proposer.isLeading() && running.isSoleVoter())
            return CompletableFuture.completedFuture(null);
        return proposer.propose(null).thenAccept(_ -> {});
    }

    @Override
    public LogStatus status() {
        Engine running = engine;
        if (running != null) return running.status(proposer.isLeading());
        return new LogStatus(selfId(), "Follower", Optional.empty(), List.of(), Duration.ZERO, 0, 0, 0, 0, 0);
    }

    /**
     * On the leader, replaces the members, unless they are no longer those expected. A new one first catches up.
     *
     * @throws IOException if the change did not commit, though it still may
     */
    public void reconfigure(List<Member> expected, List<Member> wanted) throws IOException {
        running().reconfigure(expected, wanted);
    }

    /** On the leader, returns once that voter leads. */
    public void transferLeadership(String id) throws IOException {
        running().transferLeadership(id);
    }

    /** Calls an election without waiting for the timeout, unless the term has moved on. */
    public void standForElection(String leaderId, long term) throws IOException {
        running().standForElection(leaderId, term);
    }

    private Engine running() throws IOException {
        Engine running = engine;
        if (running == null) throw new IOException("this server is not part of a cluster yet");
        return running;
    }

    @Override
    public synchronized void close() {
        closed = true;
        leadership.stopping();
        Engine running = engine;
        try (folder;
                leadership) {
            if (running != null) running.close();
        } catch (IOException e) {
            LOG.warn("the Raft log did not close cleanly: {}", e.getMessage());
        }
    }
}
