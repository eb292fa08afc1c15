package dev.caravan.cluster;

import dev.caravan.protocol.MessageStream;
import dev.caravan.protocol.Peer;
import dev.caravan.protocol.RpcServer;
import dev.caravan.protocol.Transport;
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

    private static final Duration REPLY_TIMEOUT = Duration.ofSeconds(10);

    private final RaftHandlers handlers;
    private final Transport transport;
    private final AddressBook addresses;

    private final Map<String, Peer> connections = new ConcurrentHashMap<>();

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

    private RaftTransport(RaftServer server, Wiring wiring) {
        handlers = new RaftHandlers(server, wiring);
        transport = wiring.rpc.transport();
        addresses = wiring.addresses;
    }

    @Override
    public void start() {
        handlers.start();
    }

    @Override
    public RequestVoteReplyProto requestVote(RequestVoteRequestProto request) throws IOException {
        return RequestVoteReplyProto.parseFrom(call(RaftHandlers.VOTE, request.getServerRequest(), request));
    }

    @Override
    public AppendEntriesReplyProto appendEntries(AppendEntriesRequestProto request) throws IOException {
        return AppendEntriesReplyProto.parseFrom(call(RaftHandlers.APPEND, request.getServerRequest(), request));
    }

    @Override
    public InstallSnapshotReplyProto installSnapshot(InstallSnapshotRequestProto request) throws IOException {
        return InstallSnapshotReplyProto.parseFrom(call(RaftHandlers.SNAPSHOT, request.getServerRequest(), request));
    }

    @Override
    public StartLeaderElectionReplyProto startLeaderElection(StartLeaderElectionRequestProto request)
            throws IOException {
        return StartLeaderElectionReplyProto.parseFrom(call(RaftHandlers.ELECT, request.getServerRequest(), request));
    }

    private byte[] call(String name, RaftRpcRequestProto envelope, MessageLite request) throws IOException {
        RaftPeerId id = RaftPeerId.valueOf(envelope.getReplyId());
        String address = addresses
                .of(id.toString())
                .orElseThrow(() -> new IOException("the address of server " + id + " is not known"));
        try (MessageStream stream =
                connections.computeIfAbsent(address, transport::ownServer).open(name)) {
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
