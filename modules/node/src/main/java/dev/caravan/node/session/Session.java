package dev.caravan.node.session;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.caravan.model.Id;
import dev.caravan.model.alloc.AllocReport;
import dev.caravan.model.codec.BinaryCodec;
import dev.caravan.model.identity.NodeCredentials;
import dev.caravan.model.identity.SignedIdentity;
import dev.caravan.model.identity.Subject;
import dev.caravan.model.node.Node;
import dev.caravan.model.node.NodeProfile;
import dev.caravan.model.session.NodeMessage;
import dev.caravan.model.session.Query;
import dev.caravan.model.session.ServerMessage;
import dev.caravan.protocol.MessageStream;
import dev.caravan.protocol.Peer;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a node registered with a server: connects, sends heartbeats, delivers reports until they are acknowledged, and
 * starts afresh with the next server when one fails. It costs two virtual threads. Safe for any thread.
 */
public final class Session implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Session.class);
    private static final long FIRST_PAUSE_MILLIS = 20;
    private static final long LONGEST_PAUSE_MILLIS = 3000;
    /** Early failures are usual, while a server that started with us elects itself. */
    private static final long QUIET_PAUSE_MILLIS = 500;

    private static final Duration REGISTRATION_TIMEOUT = Duration.ofSeconds(60);
    private static final Duration REPLY_GRACE = Duration.ofSeconds(10);

    private final Servers servers;
    private final Outbox outbox;
    private final Signings signings;
    private final CountDownLatch registered = new CountDownLatch(1);
    private volatile @Nullable Thread reader;
    private volatile boolean closed;
    private volatile boolean connected;
    private volatile boolean ineligible;
    private volatile Duration heartbeatInterval = Duration.ZERO;
    private volatile Instant lastContact = Instant.now();

    /** @param idle the node is a pretend one that wants no assignments */
    public Session(Servers servers, NodeProfile profile, Supplier<NodeCredentials> credentials, boolean idle) {
        this.servers = servers;
        outbox = new Outbox(profile, credentials, idle);
        signings = new Signings(outbox);
    }

    /** Starts connecting, and returns at once. */
    public void start(SessionListener listener) {
        reader = Thread.ofVirtual().name("node-session").start(() -> stayConnected(listener));
    }

    /** Tells the servers that the node has changed. */
    public void register(NodeProfile profile) {
        outbox.register(profile);
    }

    /** Sends this report, or a later one of the same allocation, until a server has it on disk. */
    public void report(Id allocation, AllocReport report) {
        outbox.report(allocation, report);
    }

    public boolean isUnacknowledged(Id allocation) {
        return outbox.isUnacknowledged(allocation);
    }

    /** Asks for the query's answer, now and on every change. */
    public void watch(Query query) {
        outbox.watch(query);
    }

    void keepSaying(NodeMessage message) {
        outbox.keepAsking(message);
    }

    void say(NodeMessage message) {
        outbox.ask(message);
    }

    public void unwatch(Query query) {
        outbox.unwatch(query);
    }

    /**
     * Has a server sign an identity, waiting for one for as long as it takes.
     *
     * @throws IOException if it refuses
     */
    public SignedIdentity sign(Subject subject) throws IOException, InterruptedException {
        return sign(subject, ChronoUnit.FOREVER.getDuration());
    }

    public SignedIdentity sign(Subject subject, Duration patience) throws IOException, InterruptedException {
        return signings.ask(subject, patience);
    }

    /** Waits until a server has accepted the node for the first time. */
    public boolean awaitRegistered(Duration timeout) throws InterruptedException {
        return registered.await(timeout.toNanos(), TimeUnit.NANOSECONDS);
    }

    public boolean isConnected() {
        return connected;
    }

    /** Whether the servers placed new work on the node, as of the last heartbeat. */
    public Node.Eligibility eligibility() {
        return ineligible ? Node.Eligibility.INELIGIBLE : Node.Eligibility.ELIGIBLE;
    }

    public Duration heartbeatInterval() {
        return heartbeatInterval;
    }

    /** When a server last answered a heartbeat. */
    public Instant lastContact() {
        return lastContact;
    }

    @Override
    public void close() {
        closed = true;
        Thread running = reader;
        if (running != null) running.interrupt();
    }

    private void stayConnected(SessionListener listener) {
        long pauseMillis = FIRST_PAUSE_MILLIS;
        String lastWarning = "";
        while (!closed) {
            String problem = converse(listener);
            if (closed) return;
            servers.moveOn();
            listener.failed(problem);
            if (connected) {
                connected = false;
                pauseMillis = FIRST_PAUSE_MILLIS;
                lastWarning = "";
                LOG.warn("lost the server: {}", problem);
                listener.connectionChanged(false);
            } else if (pauseMillis > QUIET_PAUSE_MILLIS && !problem.equals(lastWarning)) {
                lastWarning = problem;
                LOG.warn("cannot register with a server, and will keep trying: {}", problem);
            }
            try {
                Thread.sleep(ThreadLocalRandom.current().nextLong(pauseMillis / 2, pauseMillis));
            } catch (InterruptedException _) {
                return;
            }
            pauseMillis = Math.min(pauseMillis * 4 / 3, LONGEST_PAUSE_MILLIS);
        }
    }

    /** Runs one connection to its end, and returns why it ended. */
    private String converse(SessionListener listener) {
        try {
            Peer peer = servers.current();
            try (MessageStream stream = peer.open(NodeMessage.STREAM)) {
                long connection = outbox.reset();
                Thread.ofVirtual().name("node-session-writer").start(() -> write(stream, connection));
                while (!closed) {
                    byte[] bytes = stream.receive(
                            connected ? heartbeatInterval.multipliedBy(2).plus(REPLY_GRACE) : REGISTRATION_TIMEOUT);
                    if (bytes == null) break;
                    handle(BinaryCodec.read(ServerMessage.class, bytes), peer, listener);
                }
                return "the server ended the session";
            }
        } catch (IOException e) {
            return String.valueOf(e.getMessage());
        } catch (RuntimeException e) {
            LOG.error("cannot handle a server's message", e);
            return e.toString();
        } finally {
            outbox.reset();
        }
    }

    private void handle(ServerMessage message, Peer peer, SessionListener listener) throws IOException {
        switch (message) {
            case ServerMessage.Alive alive -> noteAlive(alive, listener);
            case ServerMessage.Assignments assignments -> listener.assigned(assignments);
            case ServerMessage.Acknowledged(long sequence) -> outbox.acknowledge(sequence);
            case ServerMessage.Answered(var query, var answer) -> listener.answered(query, answer);
            case ServerMessage.OpenTunnel(var token) -> Thread.startVirtualThread(() -> tunnel(peer, token, listener));
            case ServerMessage.Signed signed -> signings.answered(signed);
            case ServerMessage.Refused(var reason) -> throw new IOException(reason);
        }
    }

    private void noteAlive(ServerMessage.Alive alive, SessionListener listener) {
        heartbeatInterval = alive.heartbeatInterval();
        ineligible = alive.ineligible();
        lastContact = Instant.now();
        servers.learn(alive.servers());
        outbox.alive(alive.heartbeatInterval());
        if (!connected) {
            connected = true;
            listener.connectionChanged(true);
            registered.countDown();
        }
    }

    private void write(MessageStream stream, long connection) {
        try (stream) {
            for (var message = outbox.take(connection); message != null; message = outbox.take(connection)) {
                stream.send(BinaryCodec.write(NodeMessage.class, message));
            }
        } catch (IOException | InterruptedException _) {
            // The reader finds the stream closed, and reconnects.
        }
    }

    private static void tunnel(Peer peer, Id token, SessionListener listener) {
        try (MessageStream stream = peer.open(ServerMessage.OpenTunnel.STREAM)) {
            stream.send(token.toString().getBytes(UTF_8));
            listener.serveTunnel(stream);
        } catch (IOException e) {
            LOG.debug("a request from a server broke off: {}", e.getMessage());
        }
    }
}
