package dev.caravan.cluster;

import dev.caravan.protocol.Audience;
import dev.caravan.protocol.RpcServer;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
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
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.thirdparty.com.google.protobuf.MessageLite;

/** Answers other servers' Raft calls, and mends the places where Ratis's own answer would do harm. */
final class RaftHandlers {
    static final String VOTE = "raft.vote";
    static final String APPEND = "raft.append";
    static final String SNAPSHOT = "raft.snapshot";
    static final String ELECT = "raft.elect";

    private static final Duration REQUEST_TIMEOUT = Duration.ofSeconds(10);

    @FunctionalInterface
    private interface Call {
        MessageLite answer(byte[] request) throws IOException;
    }

    private final RaftServer server;
    private final RpcServer rpc;
    private final AtomicLong leaderHeardAt;
    private boolean mayStand = true;

    RaftHandlers(RaftServer server, RaftTransport.Wiring wiring) {
        this.server = server;
        rpc = wiring.rpc();
        leaderHeardAt = wiring.leaderHeardAt();
    }

    void start() {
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
            byte[] request = stream.receive(REQUEST_TIMEOUT);
            if (request != null) stream.send(call.answer(request).toByteArray());
        });
    }
}
