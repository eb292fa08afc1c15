package dev.caravan.server.session;

import static java.util.Objects.requireNonNull;

import dev.caravan.model.Id;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.codec.BinaryCodec;
import dev.caravan.model.identity.NodeCredentials;
import dev.caravan.model.node.LastDrain;
import dev.caravan.model.node.Node;
import dev.caravan.model.node.NodeProfile;
import dev.caravan.model.session.Answer;
import dev.caravan.model.session.NodeMessage;
import dev.caravan.model.session.Query;
import dev.caravan.model.session.ServerMessage;
import dev.caravan.protocol.MessageStream;
import dev.caravan.server.Server;
import dev.caravan.server.identity.NodeAdmission;
import dev.caravan.server.leader.Leader;
import dev.caravan.state.Refusal;
import dev.caravan.state.command.NodeCommand;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One node's stream. Its own thread receives; others store its reports and send it assignments and answers, so none holds up a heartbeat. */
final class NodeSession {
    private static final Logger LOG = LoggerFactory.getLogger(NodeSession.class);

    /** Each has a thread. Beyond these, the node's further messages wait. */
    private static final int MOST_SIGNINGS = 1024;

    private static final int MOST_WATCHES = 20_000;

    private final Server server;
    private final MessageStream stream;
    private final @Nullable AssignmentFeed feed;
    private final Map<Query, Thread> watches = new HashMap<>();
    private final Semaphore signings = new Semaphore(MOST_SIGNINGS);
    private final NodeAdmission admission;
    private final ReportIntake reports;
    private NodeProfile profile;
    private NodeCredentials credentials;

    NodeSession(
            Server server,
            NodeAdmission admission,
            FleetPace pace,
            MessageStream stream,
            NodeMessage.Register registration) {
        this.server = server;
        this.stream = stream;
        this.admission = admission;

        profile = registration.profile();
        credentials = registration.credentials();
        reports = new ReportIntake(server, profile.id(), pace, this::sendOrClose, this::abandon);
        feed = registration.idle()
                ? null
                : new AssignmentFeed(profile.id(), server::state, pace, this::sendOrClose, this::abandon);
    }

    void run(Runnable whenAdmitted) throws IOException {
        try {
            register();
            whenAdmitted.run();
            confirmAlive();
            if (feed != null) feed.start();
            for (byte[] message = stream.receive(); message != null; message = stream.receive()) {
                handle(BinaryCodec.read(NodeMessage.class, message));
            }
        } catch (Refusal refusal) {
            LOG.debug("ending the session of node {}: {}", profile.id(), refusal.reason());
            send(new ServerMessage.Refused(refusal.reason()));
        } finally {
            watches.values().forEach(Thread::interrupt);
            if (feed != null) feed.close();
            // Until then the session stays known, so that a newer one can supersede its reports.
            reports.awaitIdle();
        }
    }

    private void handle(NodeMessage message) throws IOException {
        switch (message) {
            case NodeMessage.Register again -> {
                if (!again.profile().id().equals(profile.id())) throw Refusal.invalid("a node cannot change its ID");
                profile = again.profile();
                credentials = again.credentials();
                register();
                confirmAlive();
            }
            case NodeMessage.Heartbeat() -> {
                Node known = server.state().nodes().get(profile.id());
                if (known == null || known.status() != Node.Status.READY) register();
                confirmAlive();
            }
            case NodeMessage.Reports batch -> reports.take(batch);
            case NodeMessage.Watch(Query query) -> watch(query);
            case NodeMessage.Unwatch(Query query) -> unwatch(query);
            case NodeMessage.Drain drain ->
                server.submit(new NodeCommand.DrainNode(
                        profile.id(), drain.deadline(), drain.ignoreSystemJobs(), Map.of("shutdown", "true")));
            case NodeMessage.Undrain() ->
                server.submit(new NodeCommand.EndDrain(profile.id(), LastDrain.Status.CANCELED, true, Map.of()));
            case NodeMessage.Sign request -> {
                Id node = profile.id();
                signings.acquireUninterruptibly();
                Thread.startVirtualThread(() -> sign(node, request));
            }
        }
    }

    private void register() {
        Id node = profile.id();
        Consumer<Leader> registration = admission.prepare(profile, credentials);
        server.asLeader(leader -> {
            registration.accept(leader);
            return leader.heartbeats().beat(node, leader.now());
        });
    }

    /** One at a time, so that a node that starts many tasks leaves processors for the others. */
    private synchronized void sign(Id node, NodeMessage.Sign request) {
        try {
            sendOrClose(new ServerMessage.Signed(
                    request.number(), server.identities().sign(node, request.subject()), ""));
        } catch (Refusal refusal) {
            // The node asks again in its next session.
            if (refusal.kind() == Refusal.Kind.UNAVAILABLE) close();
            else sendOrClose(new ServerMessage.Signed(request.number(), null, refusal.reason()));
        } finally {
            signings.release();
        }
    }

    private void confirmAlive() throws IOException {
        boolean ineligible = server.state()
                .nodes()
                .find(profile.id())
                .filter(node -> node.schedulingEligibility() == Node.Eligibility.INELIGIBLE)
                .isPresent();
        send(new ServerMessage.Alive(server.heartbeat(profile.id()), server.peers(), ineligible));
    }

    private void watch(Query query) throws IOException {
        unwatch(query);
        if (watches.size() < MOST_WATCHES) {
            watches.put(
                    query, Thread.startVirtualThread(new QueryWatch(server, profile.id(), query, this::sendOrClose)));
        } else {
            send(new ServerMessage.Answered(
                    query, new Answer.Withheld("a node may watch %d things at most".formatted(MOST_WATCHES))));
        }
    }

    private void unwatch(Query query) {
        Thread watch = watches.remove(query);
        if (watch != null) watch.interrupt();
    }

    boolean takesAssignments() {
        return feed != null;
    }

    void assign(List<Allocation> changed) {
        requireNonNull(feed).changed(changed);
    }

    void send(ServerMessage message) throws IOException {
        stream.send(BinaryCodec.write(ServerMessage.class, message));
    }

    private void sendOrClose(ServerMessage message) {
        sendOrClose(BinaryCodec.write(ServerMessage.class, message));
    }

    private void sendOrClose(byte[] message) {
        try {
            stream.send(message);
        } catch (IOException e) {
            // An unwatched query's thread is interrupted, which says nothing about the stream.
            if (Thread.currentThread().isInterrupted()) return;
            LOG.debug("could not send to node {}: {}", profile.id(), e.getMessage());
            close();
        }
    }

    /** The node then starts again from the whole picture, instead of waiting for news that never comes. */
    private void abandon(RuntimeException cause) {
        if (cause instanceof Refusal refusal) sendOrClose(new ServerMessage.Refused(refusal.reason()));
        else LOG.error("cannot keep node {} in step with its allocations", profile.id(), cause);
        close();
    }

    void giveWayToNewer() {
        reports.supersede();
        close();
    }

    void close() {
        stream.close();
    }
}
