package dev.caravan.cluster;

import dev.caravan.protocol.RpcServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.ratis.conf.Parameters;
import org.apache.ratis.protocol.RaftGroup;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.server.DivisionInfo;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.util.ExitUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The replicated log on Apache Ratis. */
public final class RaftLog implements ReplicatedLog {
    private static final Logger LOG = LoggerFactory.getLogger(RaftLog.class);
    static final RaftGroupId GROUP = RaftGroupId.valueOf(DataFolder.GROUP);

    private final Member self;
    private final DataFolder folder;
    private final Proposer proposer;
    private final Leadership leadership;
    private final RaftServer server;
    private final RaftServer.Division division;

    private RaftLog(LogConfig config, DataFolder folder, RpcServer rpc, LogApplier applier) throws IOException {
        this.self = new Member(folder.serverId(), config.address());
        this.folder = folder;
        this.proposer = new Proposer();
        this.leadership = new Leadership(applier, proposer);
        List<RaftPeer> founders = Stream.concat(Stream.of(self), config.cofounders().stream())
                .map(member -> RaftPeer.newBuilder()
                        .setId(member.id())
                        .setAddress(member.address())
                        .build())
                .toList();
        Parameters parameters = new Parameters();
        parameters.put(RaftTransport.RPC_SERVER, rpc, RpcServer.class);
        this.server = RaftServer.newBuilder()
                .setServerId(founders.getFirst().getId())
                .setGroup(RaftGroup.valueOf(GROUP, founders))
                .setOption(RaftStorage.StartupOption.RECOVER)
                .setProperties(RatisSettings.of(config))
                .setParameters(parameters)
                .setStateMachine(new Machine(applier, new Compactor(config, folder.snapshots()), proposer, leadership))
                .build();
        this.division = start(server);
    }

    /**
     * Checks the folder, restores the latest snapshot, and starts. The rest of the log is applied in the background,
     * once there is a leader; a lone server becomes that at once. The RPC server need not be listening yet.
     *
     * @throws IOException with a message for the operator if the folder is in use, damaged, or of a newer format
     */
    public static RaftLog open(LogConfig config, RpcServer rpc, LogApplier applier) throws IOException {
        ExitUtils.disableSystemExit();
        DataFolder folder = DataFolder.open(config.folder());
        try {
            folder.verify();
            return new RaftLog(config, folder, rpc, applier);
        } catch (IOException | RuntimeException e) {
            folder.close();
            throw e;
        }
    }

    /** The ID of the server whose log is, or will be, in this folder. The log must not be open. */
    public static String serverId(Path folder) throws IOException {
        try (DataFolder opened = DataFolder.open(folder)) {
            return opened.serverId();
        }
    }

    private RaftServer.Division start(RaftServer starting) throws IOException {
        try {
            starting.start();
            return starting.getDivision(GROUP);
        } catch (IOException | RuntimeException e) {
            starting.close();
            leadership.close();
            Throwable cause = e;
            while (cause.getCause() != null) cause = cause.getCause();
            throw new IOException("cannot load the Raft data in " + folder + ": " + cause.getMessage(), e);
        }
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
        if (proposer.isLeading() && division.getRaftConf().getAllPeers().size() == 1) {
            return CompletableFuture.completedFuture(null);
        }
        return proposer.propose(null).thenAccept(_ -> {});
    }

    @Override
    public LogStatus status() {
        DivisionInfo info = division.getInfo();
        // A lone server's address may have changed since it was stored, and nobody else needs to be told.
        List<Member> members = division.getRaftConf().getAllPeers().stream()
                .map(peer -> peer.getId().equals(server.getId())
                        ? self
                        : new Member(peer.getId().toString(), peer.getAddress()))
                .sorted(Comparator.comparing(Member::id))
                .toList();
        String leaderId = String.valueOf(info.getLeaderId());
        Optional<Member> leader = members.stream()
                .filter(member -> member.id().equals(leaderId) && (!member.equals(self) || proposer.isLeading()))
                .findFirst();
        var log = division.getRaftLog();
        return new LogStatus(
                self,
                role(info),
                leader,
                members,
                info.getCurrentTerm(),
                Math.max(0, log.getFlushIndex()),
                Math.max(0, log.getLastCommittedIndex()),
                Math.max(0, info.getLastAppliedIndex()),
                folder.snapshots().latest().map(SnapshotFile::index).orElse(0L));
    }

    private static String role(DivisionInfo info) {
        if (!info.isAlive()) return "Shutdown";
        if (info.isLeader()) return "Leader";
        return info.isCandidate() ? "Candidate" : "Follower";
    }

    @Override
    public void close() {
        leadership.stopping();
        try (folder;
                leadership) {
            server.close();
        } catch (IOException e) {
            LOG.warn("the Raft log did not close cleanly: {}", e.getMessage());
        }
    }
}
