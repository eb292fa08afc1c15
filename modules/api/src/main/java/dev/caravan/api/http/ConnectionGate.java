package dev.caravan.api.http;

import dev.caravan.protocol.ConnectionCounts;
import dev.caravan.protocol.ConnectionLimits;
import dev.caravan.tls.AgentTls;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import javax.net.ssl.SSLEngine;
import org.eclipse.jetty.io.Connection;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.io.ssl.SslConnection;
import org.eclipse.jetty.io.ssl.SslHandshakeListener;
import org.eclipse.jetty.server.AbstractConnectionFactory;
import org.eclipse.jetty.server.ConnectionFactory;
import org.eclipse.jetty.server.Connector;
import org.eclipse.jetty.util.thread.Scheduler;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.events.Event;

/** Takes each new HTTP connection through the limits, and through TLS as it is configured at that moment. */
final class ConnectionGate extends AbstractConnectionFactory {
    private final ConnectionFactory http;
    private final ConnectionLimits limits;
    private final ConnectionCounts counts;
    private final Map<Object, String> tasksByChannel = new ConcurrentHashMap<>();
    private final Map<EndPoint, Runnable> releases = new ConcurrentHashMap<>();
    private volatile @Nullable AgentTls tls;

    ConnectionGate(ConnectionFactory http, ConnectionLimits limits, @Nullable AgentTls tls) {
        super("gate");
        this.http = http;
        addBean(http);
        this.limits = limits;
        this.tls = tls;
        counts = new ConnectionCounts(limits.perClient());
    }

    /** Returns whether the connections that exist may stay. */
    boolean use(@Nullable AgentTls next) {
        AgentTls before = tls;
        tls = next;
        return AgentTls.keepsTrust(before, next);
    }

    /** Announces a connection to a task's socket, which counts against that task and needs no TLS. */
    void expect(Object channel, String task) {
        tasksByChannel.put(channel, task);
    }

    @Override
    public Connection newConnection(Connector connector, EndPoint endPoint) {
        String task = tasksByChannel.remove(endPoint.getTransport());
        Object client = endPoint.getRemoteSocketAddress() instanceof InetSocketAddress remote
                ? remote.getAddress()
                : String.valueOf(task);
        ConnectionCounts.Verdict verdict = counts.admit(client);
        Function<EndPoint, Connection> speaker = verdict == ConnectionCounts.Verdict.SERVE
                ? inner -> http.newConnection(connector, inner)
                : inner -> new TooManyConnections(inner, connector.getExecutor());
        AgentTls current = tls;
        Connection connection =
                task == null && current != null && current.policy().http()
                        ? encrypted(connector, endPoint, current.newHttpsEngine(), speaker)
                        : speaker.apply(endPoint);
        releases.put(endPoint, () -> counts.release(client, verdict));
        if (verdict != ConnectionCounts.Verdict.SERVE) {
            closeAfter(
                    verdict == ConnectionCounts.Verdict.REFUSE ? ConnectionCounts.REFUSAL_TIME : Duration.ZERO,
                    connector,
                    endPoint);
        }
        return connection;
    }

    private Connection encrypted(
            Connector connector, EndPoint endPoint, SSLEngine engine, Function<EndPoint, Connection> speaker) {
        var connection =
                new SslConnection(connector.getByteBufferPool(), connector.getExecutor(), null, endPoint, engine);
        connection.setRenegotiationAllowed(false);
        connection.getSslEndPoint().setConnection(speaker.apply(connection.getSslEndPoint()));
        if (limits.handshakeTimeout().isPositive()) {
            Scheduler.Task deadline = closeAfter(limits.handshakeTimeout(), connector, endPoint);
            connection.addHandshakeListener(new SslHandshakeListener() {
                @Override
                public void handshakeSucceeded(Event event) {
                    deadline.cancel();
                }
            });
        }
        return connection;
    }

    private static Scheduler.Task closeAfter(Duration delay, Connector connector, EndPoint endPoint) {
        return connector.getScheduler().schedule(endPoint::close, delay);
    }

    void closed(EndPoint endPoint) {
        Runnable release = releases.remove(endPoint);
        if (release != null) release.run();
    }
}
