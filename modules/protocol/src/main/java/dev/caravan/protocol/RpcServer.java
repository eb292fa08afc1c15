package dev.caravan.protocol;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Serves named streams, within the process from the start, and over the network once {@link #listen} has returned.
 * Only that method loads gRPC, which is slow to start. Safe for any thread.
 */
public final class RpcServer implements AutoCloseable {
    /** Is named in the reason for which a connection over the limit is refused. */
    public static final String LIMIT_SETTING = "rpc_max_conns_per_client";

    private static final Logger LOG = LoggerFactory.getLogger(RpcServer.class);
    private static final Duration QUIET_TIME = Duration.ofSeconds(30);
    private static final String STOPPING = "the server is shutting down";

    private final Transport transport;
    private final Map<String, Registration> handlers = new ConcurrentHashMap<>();
    private final Set<QueuedStream> serving = ConcurrentHashMap.newKeySet();
    private final Queue<GrpcListener> listeners = new ConcurrentLinkedQueue<>();
    private volatile boolean closed;
    private volatile Instant quietUntil = Instant.MIN;

    private record Registration(Audience audience, StreamHandler handler) {}

    public RpcServer(Transport transport) {
        this.transport = transport;
    }

    /** With neither TLS nor limits, in the default region. */
    public RpcServer() {
        this(Transport.plain("global"));
    }

    /** How the agent that serves here dials others. */
    public Transport transport() {
        return transport;
    }

    /** Serves streams of this name, to this audience alone, from now on; also if the server already listens. */
    public void register(String name, Audience audience, StreamHandler handler) {
        if (handlers.putIfAbsent(name, new Registration(audience, handler)) != null) {
            throw new IllegalArgumentException("streams named \"" + name + "\" already have a handler");
        }
    }

    /** A peer that reaches these handlers with no connection and no copying. */
    public Peer local() {
        return new LocalPeer(this);
    }

    /**
     * Starts to accept connections.
     *
     * @return the address bound, which tells the port if 0 was asked for
     */
    public InetSocketAddress listen(InetSocketAddress address) throws IOException {
        GrpcListener listener = GrpcListener.start(address, this);
        listeners.add(listener);
        if (closed) {
            close();
            throw new IOException(STOPPING);
        }
        return new InetSocketAddress(address.getAddress(), listener.port());
    }

    /** Frees the port and fails every stream. */
    @Override
    public void close() {
        closed = true;
        serving.forEach(stream -> stream.end(STOPPING));
        for (GrpcListener listener = listeners.poll(); listener != null; listener = listeners.poll()) {
            listener.stop();
        }
    }

    void serve(String name, QueuedStream stream, Caller caller) {
        serving.add(stream);
        stream.whenEnded(() -> serving.remove(stream));
        Registration registered = handlers.get(name);
        if (closed) {
            stream.end(STOPPING);
        } else if (registered == null) {
            stream.end("this agent does not serve \"" + name + "\"");
        } else if (!caller.isIn(registered.audience())) {
            noteRefusal(name, caller);
            stream.end("Permission denied");
        } else {
            Thread.ofVirtual().name(name).start(() -> run(name, registered.handler(), stream, caller));
        }
    }

    /** An agent with the wrong certificate keeps trying, and must not fill the log. */
    private void noteRefusal(String name, Caller caller) {
        Instant now = Instant.now();
        if (now.isBefore(quietUntil)) return;
        quietUntil = now.plus(QUIET_TIME);
        LOG.warn("refused stream {} from {}: its certificate does not allow that", name, caller.address());
    }

    private static void run(String name, StreamHandler handler, QueuedStream stream, Caller caller) {
        String failure = "the handler of \"" + name + "\" failed";
        try {
            handler.handle(stream, caller);
            failure = null;
        } catch (IOException | InterruptedException e) {
            failure = requireNonNullElse(e.getMessage(), failure);
            LOG.debug("stream {} from {} ended: {}", name, caller.address(), failure);
        } catch (RuntimeException e) {
            failure = requireNonNullElse(e.getMessage(), failure);
            LOG.error("stream {} from {} failed", name, caller.address(), e);
        } finally {
            stream.end(failure);
        }
    }
}
