package dev.caravan.cluster;

import dev.caravan.protocol.Audience;
import dev.caravan.protocol.MessageStream;
import dev.caravan.protocol.Peer;
import dev.caravan.protocol.RpcServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.ratis.conf.Parameters;
import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotReplyProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotRequestProto;
import org.apache.ratis.proto.RaftProtos.RaftRpcRequestProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteReplyProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteRequestProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionReplyProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionRequestProto;
import org.apache.ratis.protocol.ClientId;
import org.apache.ratis.protocol.LeaderElectionManagementRequest;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.rpc.RpcFactory;
import org.apache.ratis.rpc.RpcType;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.RaftServerRpc;
import org.apache.ratis.server.ServerFactory;
import org.apache.ratis.thirdparty.com.google.protobuf.MessageLite;

/** Carries Raft's four calls between servers, each as one request and one reply on a stream of its own. */
final class RaftTransport implements RaftServerRpc {
    static final String WIRING = "caravan.wiring";

    private static final String VOTE = "raft.vote";
    private static final String APPEND = "raft.append";
    private static final String SNAPSHOT = "raft.snapshot";
    private static final String ELECT = "raft.elect";
    private static final Duration REPLY_TIMEOUT = Duration.ofSeconds(10);

    private final RaftServer server;
    private final RpcServer rpc;
    private final AddressBook addresses;
    private final AtomicLong leaderHeardAt;
    private final Map<String, Peer> connections = new ConcurrentHashMap<>();

    private boolean mayStand = true;

    /** @param leaderHeardAt by {@link System#nanoTime}, since Ratis keeps that to itself */
    record Wiring(RpcServer rpc, AddressBook addresses, AtomicLong leaderHeardAt) {}

    /** Ratis finds a transport by the name of this class. */
    static final class Type implements RpcType {
        @Override
        public String name() {
            return Type.class.getName();
        }

        @Override
        public RpcFactory newFactory(Parameters parameters) {
            return new Factory(parameters.getNonNull(WIRING, Wiring.class));
        }
    }

    private record Factory(Wiring wiring) implements ServerFactory {
        @Override
        public RaftServerRpc newRaftServerRpc(RaftServer server) {
            return new RaftTransport(server, wiring);
        }

        @Override
        public RpcType getRpcType() {
            return new Type();
        }
    }

    @FunctionalInterface
    private interface Call {
        MessageLite answer(byte[] request) throws IOException;
    }

    private RaftTransport(RaftServer server, Wiring wiring) {
        this.server = server;
        rpc = wiring.rpc;
        addresses = wiring.addresses;
        leaderHeardAt = wiring.leaderHeardAt;
    }

    @Override
    public void start() {
        serve(VOTE, request -> vote(RequestVoteRequestProto.parseFrom(request)));
        serve(APPEND, request -> append(AppendEntriesRequestProto.parseFrom(request)));
        serve(SNAPSHOT, request -> install(InstallSnapshotRequestProto.parseFrom(request)));
        serve(ELECT, request -> elect(StartLeaderElectionRequestProto.parseFrom(request)));
    }

    /** Ratis answers a call that is meant for an address's earlier holder, and its caller counts that as the other's word. */
    private void requireAddressee(RaftRpcRequestProto envelope) throws IOException {
        if (envelope.getReplyId().equals(server.getId().toByteString())) return;
        throw new IOException("this is server %s, not %s"
                .formatted(server.getId(), envelope.getReplyId().toStringUtf8()));
    }

    private StartLeaderElectionReplyProto elect(StartLeaderElectionRequestProto request) throws IOException {
        requireAddressee(request.getServerRequest());
        return server.startLeaderElection(request);
    }

    /** Ratis tells a server that was removed to shut down. Ours stays up, so that it can be added again. */
    private RequestVoteReplyProto vote(RequestVoteRequestProto request) throws IOException {
        requireAddressee(request.getServerRequest());
        return server.requestVote(request).toBuilder().setShouldShutdown(false).build();
    }

    /** Ratis calls a non-voter "initializing" for as long as its leader lasts, and such a one can never vote. */
    private AppendEntriesReplyProto append(AppendEntriesRequestProto request) throws IOException {
        requireAddressee(request.getServerRequest());
        AppendEntriesReplyProto reply =
                server.appendEntries(request.toBuilder().setInitializing(false).build());
        if (reply.getResult() == AppendEntriesReplyProto.AppendResult.NOT_LEADER) return reply;
        leaderHeardAt.set(System.nanoTime());
        standOnlyAsVoter();
        return reply;
    }

    private InstallSnapshotReplyProto install(InstallSnapshotRequestProto request) throws IOException {
        requireAddressee(request.getServerRequest());
        InstallSnapshotReplyProto reply = server.installSnapshot(request);
        if (reply.getServerReply().getSuccess()) leaderHeardAt.set(System.nanoTime());
        // A snapshot brings a configuration too. A newcomer is still starting, and holds no elections yet.
        if (server.getDivision(Engine.GROUP).getInfo().getLifeCycleState().isRunning()) standOnlyAsVoter();
        return reply;
    }

    /** Ratis lets a server with no vote stand for election, and then shuts it down for having none. */
    private synchronized void standOnlyAsVoter() throws IOException {
        boolean votes = server.getDivision(Engine.GROUP).getRaftConf().getCurrentPeers().stream()
                .anyMatch(peer -> peer.getId().equals(server.getId()));
        if (votes == mayStand) return;
        ClientId client = ClientId.randomId();
        server.leaderElectionManagement(
                votes
                        ? LeaderElectionManagementRequest.newResume(client, server.getId(), Engine.GROUP, 1)
                        : LeaderElectionManagementRequest.newPause(client, server.getId(), Engine.GROUP, 1));
        mayStand = votes;
    }

    private void serve(String name, Call call) {
        rpc.register(name, Audience.OWN_SERVERS, (stream, _) -> {
            byte[] request = stream.receive(REPLY_TIMEOUT);
            if (request != null) stream.send(call.answer(request).toByteArray());
        });
    }

    @Override
    public RequestVoteReplyProto requestVote(RequestVoteRequestProto request) throws IOException {
        return RequestVoteReplyProto.parseFrom(call(VOTE, request.getServerRequest(), request));
    }

    @Override
    public AppendEntriesReplyProto appendEntries(AppendEntriesRequestProto request) throws IOException {
        return AppendEntriesReplyProto.parseFrom(call(APPEND, request.getServerRequest(), request));
    }

    @Override
    public InstallSnapshotReplyProto installSnapshot(InstallSnapshotRequestProto request) throws IOException {
        return InstallSnapshotReplyProto.parseFrom(call(SNAPSHOT, request.getServerRequest(), request));
    }

    @Override
    public StartLeaderElectionReplyProto startLeaderElection(StartLeaderElectionRequestProto request)
            throws IOException {
        return StartLeaderElectionReplyProto.parseFrom(call(ELECT, request.getServerRequest(), request));
    }

    private byte[] call(String name, RaftRpcRequestProto envelope, MessageLite request) throws IOException {
        RaftPeerId id = RaftPeerId.valueOf(envelope.getReplyId());
        String address = addresses
                .of(id.toString())
                .orElseThrow(() -> new IOException("the address of server " + id + " is not known"));
        try (MessageStream stream =
                connections.computeIfAbsent(address, rpc.transport()::ownServer).open(name)) {
            stream.send(request.toByteArray());
            stream.finishSending();
            byte[] reply = stream.receive(REPLY_TIMEOUT);
            if (reply == null) throw new IOException(address + " sent no reply");
            return reply;
        } catch (SocketTimeoutException e) {
            // Ratis takes any InterruptedIOException, of which this is one, as an order to stop for good.
            throw new IOException(address + ": " + e.getMessage(), e);
        }
    }

    @Override
    public void addRaftPeers(Collection<RaftPeer> peers) {
        peers.forEach(peer -> addresses.store(peer.getId().toString(), peer.getAddress()));
    }

    /** A connection mends itself, so there is nothing to do. */
    @Override
    public void handleException(RaftPeerId peer, Exception failure, boolean reconnect) {}

    /** The port belongs to the RPC server. Ratis asks only in order to describe itself. */
    @Override
    public InetSocketAddress getInetSocketAddress() {
        return InetSocketAddress.createUnresolved("localhost", 0);
    }

    @Override
    public RpcType getRpcType() {
        return new Type();
    }

    @Override
    public void close() {
        connections.values().forEach(Peer::close);
    }
}
