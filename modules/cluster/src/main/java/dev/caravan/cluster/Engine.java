package dev.caravan.cluster;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.ratis.conf.Parameters;
import org.apache.ratis.proto.RaftProtos.RaftPeerRole;
import org.apache.ratis.proto.RaftProtos.RaftRpcRequestProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionRequestProto;
import org.apache.ratis.protocol.ClientId;
import org.apache.ratis.protocol.RaftClientReply;
import org.apache.ratis.protocol.RaftGroup;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.protocol.SetConfigurationRequest;
import org.apache.ratis.protocol.TransferLeadershipRequest;
import org.apache.ratis.server.DivisionInfo;
import org.apache.ratis.server.RaftConfiguration;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.util.ProtoUtils;

/** A running Ratis server, spoken to in our terms. */
final class Engine implements AutoCloseable {
    static final RaftGroupId GROUP = RaftGroupId.valueOf(DataFolder.GROUP);
    private static final Duration TRANSFER_TIMEOUT = Duration.ofSeconds(5);

    private final LogConfig config;
    private final DataFolder folder;
    private final AddressBook addresses;
    private final AtomicLong leaderHeardAt;
    private final RaftServer server;
    private final RaftServer.Division division;

    /** @param founders the configuration until the log holds one */
    Engine(LogConfig config, DataFolder folder, List<Member> founders, Machine machine, RaftTransport.Wiring wiring)
            throws IOException {
        this.config = config;
        this.folder = folder;
        addresses = wiring.addresses();
        leaderHeardAt = wiring.leaderHeardAt();
        Parameters parameters = new Parameters();
        parameters.put(RaftTransport.WIRING, wiring, RaftTransport.Wiring.class);
        server = RaftServer.newBuilder()
                .setServerId(RaftPeerId.valueOf(folder.serverId()))
                .setGroup(RaftGroup.valueOf(GROUP, peers(founders, true)))
                .setOption(RaftStorage.StartupOption.RECOVER)
                .setProperties(RatisSettings.of(config, folder.storedVoters().orElse(founders.size()) == 1))
                .setParameters(parameters)
                .setStateMachine(machine)
                .build();
        try {
            server.start();
            division = server.getDivision(GROUP);
        } catch (IOException | RuntimeException e) {
            machine.abandon();
            server.close();
            Throwable cause = e;
            while (cause.getCause() != null) cause = cause.getCause();
            throw new IOException("cannot load the Raft data in " + folder + ": " + cause.getMessage(), e);
        }
    }

    static List<RaftPeer> peers(List<Member> members, boolean voters) {
        return members.stream()
                .filter(member -> member.voter() == voters)
                .map(member -> RaftPeer.newBuilder()
                        .setId(member.id())
                        .setAddress(member.address())
                        .build())
                .toList();
    }

    boolean isSoleVoter() {
        return division.getRaftConf().getAllPeers().size() == 1;
    }

    /** @param ready whether this server, if it leads, takes commands yet */
    LogStatus status(boolean ready) {
        DivisionInfo info = division.getInfo();
        List<Member> members = members();
        Duration silence = info.isLeader() ? Duration.ZERO : Duration.ofNanos(System.nanoTime() - leaderHeardAt.get());
        String leaderId = String.valueOf(info.getLeaderId());
        // A non-voter holds no election, and so would never give up on a leader.
        boolean isCurrent = leaderId.equals(folder.serverId())
                ? ready
                : silence.compareTo(config.electionTimeout().multipliedBy(3)) < 0;
        var log = division.getRaftLog();
        return new LogStatus(
                folder.serverId(),
                role(info),
                members.stream()
                        .filter(member -> isCurrent && member.id().equals(leaderId))
                        .findFirst(),
                members,
                silence,
                info.getCurrentTerm(),
                Math.max(0, log.getFlushIndex()),
                Math.max(0, log.getLastCommittedIndex()),
                Math.max(0, info.getLastAppliedIndex()),
                folder.snapshots().latest().map(SnapshotFile::index).orElse(0L));
    }

    private List<Member> members() {
        RaftConfiguration configuration = division.getRaftConf();
        Map<String, Member> members = new TreeMap<>();
        for (RaftPeerRole role : List.of(RaftPeerRole.LISTENER, RaftPeerRole.FOLLOWER)) {
            for (RaftPeer peer : configuration.getAllPeers(role)) {
                String id = peer.getId().toString();
                members.put(
                        id, new Member(id, addresses.of(id).orElse(peer.getAddress()), role == RaftPeerRole.FOLLOWER));
            }
        }
        return List.copyOf(members.values());
    }

    private static String role(DivisionInfo info) {
        if (!info.isAlive()) return "Shutdown";
        if (info.isLeader()) return "Leader";
        return info.isCandidate() ? "Candidate" : "Follower";
    }

    void reconfigure(List<Member> expected, List<Member> wanted) throws IOException {
        var change = SetConfigurationRequest.Arguments.newBuilder()
                .setMode(SetConfigurationRequest.Mode.COMPARE_AND_SET)
                .setServersInCurrentConf(peers(expected, true))
                .setListenersInCurrentConf(peers(expected, false))
                .setServersInNewConf(peers(wanted, true))
                .setListenersInNewConf(peers(wanted, false))
                .build();
        require(server.setConfiguration(
                new SetConfigurationRequest(ClientId.randomId(), server.getId(), GROUP, 1, change)));
    }

    void transferLeadership(String id) throws IOException {
        require(server.transferLeadership(new TransferLeadershipRequest(
                ClientId.randomId(), server.getId(), GROUP, 1, RaftPeerId.valueOf(id), TRANSFER_TIMEOUT.toMillis())));
    }

    /** Ratis stands at once only when its leader hands over, so this speaks for the leader. */
    void standForElection(String leaderId, long term) throws IOException {
        TermIndex last = division.getRaftLog().getLastEntryTermIndex();
        if (last == null || division.getInfo().getCurrentTerm() != term) return;
        server.startLeaderElection(StartLeaderElectionRequestProto.newBuilder()
                .setServerRequest(RaftRpcRequestProto.newBuilder()
                        .setRequestorId(RaftPeerId.valueOf(leaderId).toByteString())
                        .setReplyId(server.getId().toByteString())
                        .setRaftGroupId(ProtoUtils.toRaftGroupIdProtoBuilder(GROUP)))
                .setLeaderLastEntry(last.toProto())
                .build());
    }

    private static void require(RaftClientReply reply) throws IOException {
        if (!reply.isSuccess()) throw new IOException(reply.getException().getMessage(), reply.getException());
    }

    @Override
    public void close() throws IOException {
        server.close();
    }
}
