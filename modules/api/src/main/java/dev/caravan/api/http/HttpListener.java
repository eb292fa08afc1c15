package dev.caravan.api.http;

import static java.util.Objects.requireNonNullElse;

import dev.caravan.api.audit.Audit;
import dev.caravan.protocol.ConnectionLimits;
import dev.caravan.tls.AgentTls;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import org.eclipse.jetty.http.UriCompliance;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves a router over HTTP, each request on a virtual thread. */
public final class HttpListener implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(HttpListener.class);
    private static final int ACCEPT_QUEUE = 1024;
    private static final int MAX_HEADER_BYTES = 64 << 10;

    /** Longer than any blocking query. */
    private static final Duration IDLE_TIMEOUT = Duration.ofMinutes(15);

    private final Server jetty;
    private final ConnectionGate gate;
    private final List<ServerConnector> connectors = new ArrayList<>();
    private final CompletableFuture<Router> router = new CompletableFuture<>();

    private volatile Supplier<Audit> audit = () -> Audit.OFF;

    private HttpListener(Map<String, String> responseHeaders, ConnectionLimits limits, @Nullable AgentTls tls) {
        QueuedThreadPool threads = new QueuedThreadPool(16, 2);
        threads.setName("http");
        threads.setDaemon(true);
        threads.setReservedThreads(0);
        threads.setVirtualThreadsExecutor(Executors.newVirtualThreadPerTaskExecutor());
        jetty = new Server(threads);
        jetty.setStopTimeout(0);
        jetty.setHandler(new JettyExchange(router::join, () -> audit.get(), responseHeaders));
        HttpConfiguration http = new HttpConfiguration();
        http.setSendServerVersion(false);
        http.setRequestHeaderSize(MAX_HEADER_BYTES);
        // Paths are never mapped to files, and job IDs may hold anything, such as %2F.
        http.setUriCompliance(UriCompliance.UNSAFE);
        gate = new ConnectionGate(new HttpConnectionFactory(http), limits, tls);
    }

    /**
     * Listens at once, so that this can run beside the rest of start-up. Requests wait until {@link #serve}.
     *
     * @param responseHeaders added to every reply
     */
    public static HttpListener open(
            List<InetSocketAddress> addresses,
            Map<String, String> responseHeaders,
            ConnectionLimits limits,
            @Nullable AgentTls tls)
            throws IOException {
        HttpListener listener = new HttpListener(responseHeaders, limits, tls);
        try {
            for (InetSocketAddress address : addresses) listener.bind(address);
            listener.jetty.start();
            return listener;
        } catch (Exception e) {
            listener.close();
            throw e instanceof IOException failure
                    ? failure
                    : new IOException("cannot serve HTTP: " + e.getMessage(), e);
        }
    }

    private void bind(InetSocketAddress address) throws IOException {
        ServerConnector connector = new ServerConnector(jetty, 0, 1, gate) {
            @Override
            protected void onEndPointClosed(EndPoint endPoint) {
                gate.closed(endPoint);
                super.onEndPointClosed(endPoint);
            }
        };
        connectors.add(connector);
        connector.setHost(address.getHostString());
        connector.setPort(address.getPort());
        connector.setAcceptQueueSize(ACCEPT_QUEUE);
        connector.setIdleTimeout(IDLE_TIMEOUT.toMillis());
        jetty.addConnector(connector);
        try {
            connector.open();
        } catch (IOException e) {
            String cause = requireNonNullElse(e.getCause(), e).getMessage();
            throw new IOException(
                    "cannot listen for HTTP on %s:%d: %s".formatted(address.getHostString(), address.getPort(), cause),
                    e);
        }
    }

    /** Call it before {@link #serve}. */
    public void auditTo(Supplier<Audit> current) {
        audit = current;
    }

    public void serve(Router routes) {
        router.complete(routes);
    }

    /** For new connections. Those that exist end only if someone has lost the trust that they were made on. */
    public void use(@Nullable AgentTls tls) {
        if (gate.use(tls)) return;
        connectors.stream()
                .flatMap(connector -> connector.getConnectedEndPoints().stream())
                .filter(endPoint -> endPoint.getRemoteSocketAddress() instanceof InetSocketAddress)
                .forEach(EndPoint::close);
    }

    /** Takes over a connection that was made to a task's socket. */
    public void serveTask(SocketChannel channel, String task) throws IOException {
        channel.configureBlocking(false);
        gate.expect(channel, task);
        connectors.getFirst().getSelectorManager().accept(channel);
    }

    @Override
    public void close() {
        try {
            jetty.stop();
        } catch (Exception e) {
            LOG.debug("the HTTP server did not stop cleanly", e);
        }
    }
}
