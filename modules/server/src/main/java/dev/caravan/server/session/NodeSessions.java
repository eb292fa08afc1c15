package dev.caravan.server.session;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.caravan.model.Id;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.codec.BinaryCodec;
import dev.caravan.model.session.NodeMessage;
import dev.caravan.model.session.ServerMessage;
import dev.caravan.protocol.Audience;
import dev.caravan.protocol.MessageStream;
import dev.caravan.protocol.RpcServer;
import dev.caravan.server.Server;
import dev.caravan.server.identity.NodeAdmission;
import dev.caravan.state.Change;
import dev.caravan.state.Changes;
import dev.caravan.state.Refusal;
import java.io.IOException;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** The nodes that are connected to this server. Safe for any thread. */
public final class NodeSessions {
    private static final Duration FIRST_MESSAGE_TIMEOUT = Duration.ofSeconds(30);
    private static final Duration TUNNEL_TIMEOUT = Duration.ofSeconds(15);

    private final Server server;
    private final NodeAdmission admission;
    private final Map<Id, NodeSession> sessions = new ConcurrentHashMap<>();
    private final Map<Id, CompletableFuture<MessageStream>> awaitedTunnels = new ConcurrentHashMap<>();
    private final FleetPace pace = new FleetPace();
    private final SecureRandom random = new SecureRandom();

    public NodeSessions(Server server) {
        this.server = server;
        admission = new NodeAdmission(server);
    }

    public void serveOn(RpcServer rpc) {
        rpc.register(
                NodeMessage.STREAM,
                Audience.ANY_AGENT,
                Relay.toLeader(server, NodeMessage.STREAM, (stream, _) -> serve(stream)));
        rpc.register(
                ServerMessage.OpenTunnel.STREAM,
                Audience.ANY_AGENT,
                Relay.toLeader(server, ServerMessage.OpenTunnel.STREAM, (stream, _) -> acceptTunnel(stream)));
    }

    private void serve(MessageStream stream) throws IOException {
        byte[] first = stream.receive(FIRST_MESSAGE_TIMEOUT);
        if (first == null) return;
        if (!(BinaryCodec.read(NodeMessage.class, first) instanceof NodeMessage.Register registration)) {
            throw new IOException("a node must register before it sends anything else");
        }
        Id node = registration.profile().id();
        NodeSession session = new NodeSession(server, admission, pace, stream, registration);
        try {
            // Only a node that has proved itself takes the place of an earlier session.
            session.run(() -> {
                NodeSession earlier = sessions.put(node, session);
                if (earlier != null) earlier.giveWayToNewer();
            });
        } finally {
            sessions.remove(node, session);
        }
    }

    /** Tells nodes of the committed changes to their allocations. It never blocks. */
    public void follow(List<Changes> commands) {
        if (sessions.isEmpty()) return;
        Map<NodeSession, List<Allocation>> news = new HashMap<>();
        for (Changes changes : commands) {
            for (Change<Allocation> change : changes.allocations()) {
                Allocation allocation = change.latest();
                if (change.after() != null && allocation.allocModifyIndex() != changes.index()) continue;
                NodeSession session = sessions.get(allocation.nodeId());
                if (session == null || !session.takesAssignments()) continue;
                news.computeIfAbsent(session, _ -> new ArrayList<>()).add(allocation);
            }
        }
        news.forEach(NodeSession::assign);
    }

    /** Ends every session, so that each node starts again from the whole picture. */
    public void closeAll() {
        sessions.values().forEach(NodeSession::close);
    }

    /**
     * A new stream to a node, over the connection that the node dialled. The caller must close it.
     *
     * @throws Refusal if the node is not connected to this server, or does not answer
     */
    public MessageStream openTunnel(Id node) throws IOException, InterruptedException {
        NodeSession session = sessions.get(node);
        if (session == null) throw Refusal.unavailable("No path to node " + node + ": it is not connected");
        Id token = Id.random(random);
        CompletableFuture<MessageStream> tunnel = new CompletableFuture<>();
        awaitedTunnels.put(token, tunnel);
        try {
            session.send(new ServerMessage.OpenTunnel(token));
            return tunnel.get(TUNNEL_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException | TimeoutException _) {
            throw Refusal.unavailable("No path to node " + node + ": it does not answer");
        } finally {
            awaitedTunnels.remove(token);
            tunnel.cancel(false);
        }
    }

    private void acceptTunnel(MessageStream stream) throws IOException, InterruptedException {
        byte[] token = stream.receive(FIRST_MESSAGE_TIMEOUT);
        CompletableFuture<MessageStream> awaited = token == null
                ? null
                : Id.tryParse(new String(token, UTF_8))
                        .map(awaitedTunnels::remove)
                        .orElse(null);
        if (awaited == null || !awaited.complete(stream)) throw new IOException("no request waits for this tunnel");
        CountDownLatch ended = new CountDownLatch(1);
        stream.whenEnded(ended::countDown);
        ended.await(); // the stream lives only as long as its handler
    }
}
