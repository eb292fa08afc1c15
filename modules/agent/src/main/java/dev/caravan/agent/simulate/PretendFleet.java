package dev.caravan.agent.simulate;

import static java.util.stream.Collectors.joining;

import dev.caravan.acl.Authenticator;
import dev.caravan.api.http.Reply;
import dev.caravan.api.http.Router;
import dev.caravan.api.http.Tunnel;
import dev.caravan.model.node.NodeProfile;
import dev.caravan.model.session.ServerMessage;
import dev.caravan.node.session.Servers;
import dev.caravan.node.session.Session;
import dev.caravan.node.session.SessionListener;
import dev.caravan.protocol.ConnectionLimits;
import dev.caravan.protocol.MessageStream;
import dev.caravan.protocol.RpcServer;
import dev.caravan.protocol.Transport;
import dev.caravan.tls.AgentTls;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** Keeps many pretend nodes joined to real servers, each over a connection of its own. */
public final class PretendFleet {
    /** How many may be waiting to be registered, so that a start is no storm. */
    private static final int JOINING_AT_ONCE = 200;

    private final Transport transport;
    private final List<String> servers;
    private final String introductionToken;
    private final CompletableFuture<String> refusal = new CompletableFuture<>();

    /** @param servers their RPC addresses */
    public PretendFleet(String region, List<String> servers, @Nullable AgentTls tls, String introductionToken) {
        transport = new Transport(region, tls, ConnectionLimits.NONE);
        this.servers = servers;
        this.introductionToken = introductionToken;
    }

    /** Completes with the reason once a server turns a node away for good. */
    public CompletableFuture<String> refusal() {
        return refusal;
    }

    /**
     * Returns once all have joined.
     *
     * @param idle they only register and send heartbeats
     */
    public void join(List<NodeProfile> nodes, boolean idle) {
        Semaphore joining = new Semaphore(JOINING_AT_ONCE);
        for (NodeProfile node : nodes) {
            joining.acquireUninterruptibly();
            Session session = new Session(
                    Servers.at(transport, servers),
                    node,
                    () -> PretendNode.credentials(node.name(), introductionToken),
                    idle);
            session.start(new Pretence(session, joining));
        }
        joining.acquireUninterruptibly(JOINING_AT_ONCE);
    }

    private final class Pretence implements SessionListener {
        private final Session session;
        private final Semaphore joining;
        private boolean hasJoined;

        Pretence(Session session, Semaphore joining) {
            this.session = session;
            this.joining = joining;
        }

        @Override
        public void assigned(ServerMessage.Assignments assignments) {
            PretendNode.answer(assignments, session);
        }

        @Override
        public void connectionChanged(boolean connected) {
            if (connected && !hasJoined) joining.release();
            hasJoined |= connected;
        }

        @Override
        public void failed(String reason) {
            if (reason.contains(RpcServer.LIMIT_SETTING))
                refusal.complete(reason + ".\nEach pretend node has a connection, so give the servers limits { "
                        + RpcServer.LIMIT_SETTING + " = 0 }.");
            else if (reason.startsWith("Permission denied")) refusal.complete(reason);
        }

        @Override
        public void serveTunnel(MessageStream stream) throws IOException {
            Tunnel.serve(
                    stream,
                    new Router(
                            List.of(),
                            Authenticator.OPEN,
                            _ -> Reply.text(404, "a pretend node has no files, tasks or statistics")));
        }
    }
}
