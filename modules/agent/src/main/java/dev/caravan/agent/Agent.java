package dev.caravan.agent;

import dev.caravan.agent.config.AgentConfig;
import dev.caravan.agent.config.ClientSection;
import dev.caravan.agent.config.DataFolder;
import dev.caravan.agent.config.Leaving;
import dev.caravan.agent.config.SecuritySection;
import dev.caravan.agent.config.ServerSection;
import dev.caravan.agent.consul.ConsulPresence;
import dev.caravan.api.Api;
import dev.caravan.api.agent.AgentIdentity;
import dev.caravan.api.client.DiskRoutes;
import dev.caravan.api.http.HttpListener;
import dev.caravan.api.http.Router;
import dev.caravan.api.http.Tunnel;
import dev.caravan.api.monitor.Inspection;
import dev.caravan.node.LocalNode;
import dev.caravan.node.session.Servers;
import dev.caravan.protocol.Audience;
import dev.caravan.protocol.RpcServer;
import dev.caravan.protocol.Transport;
import dev.caravan.server.Server;
import dev.caravan.text.HostPort;
import dev.caravan.tls.AgentTls;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running agent: its server, its node or both, behind one HTTP API and one RPC port. */
final class Agent implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Agent.class);

    /** In the order in which they are to be closed. */
    private final Deque<AutoCloseable> parts = new ArrayDeque<>();

    private final Reloader reloader = new Reloader();
    private final Router api;
    private final @Nullable Server server;
    private final @Nullable LocalNode node;

    /** Opens what is slow to open side by side: the log, the node's fingerprint and supervisor, Jetty and gRPC. */
    private Agent(AgentConfig config) throws IOException {
        try {
            parts.push(DataFolder.create(config));
            SecuritySection security = config.security();
            AgentTls tls = security.loadTls();
            RpcServer rpc = new RpcServer(new Transport(config.region(), tls, security.rpcLimits()));
            parts.push(rpc);
            ServerSection serverConfig = config.server();
            ClientSection clientConfig = config.client();
            AuditFiles audit = new AuditFiles(config.audit());
            parts.push(audit);
            reloader.add(audit);
            Future<HttpListener> opensHttp;
            Future<Server> opensServer;
            Future<LocalNode> opensNode;
            try (ExecutorService starting = Executors.newThreadPerTaskExecutor(
                    Thread.ofPlatform().name("start-", 1).factory())) {
                opensServer = serverConfig == null ? null : starting.submit(() -> openServer(serverConfig, rpc));
                opensNode = clientConfig == null
                        ? null
                        : starting.submit(() -> LocalNode.open(
                                clientConfig.node(),
                                serverConfig != null
                                        ? Servers.only(rpc.local())
                                        : Servers.at(rpc.transport(), clientConfig.servers())));
                opensHttp = starting.submit(() -> HttpListener.open(
                        config.http().binds().stream()
                                .map(HostPort::socketAddress)
                                .toList(),
                        config.httpResponseHeaders(),
                        security.httpLimits(),
                        tls));
            }
            // The server closes after the node, so that a node that stops its tasks can still say so.
            Stream.of(opensServer, opensNode, opensHttp)
                    .filter(opens -> opens != null && opens.state() == Future.State.SUCCESS)
                    .forEach(opened -> parts.push(opened.resultNow()));
            server = opensServer == null ? null : result(opensServer);
            node = opensNode == null ? null : result(opensNode);
            HttpListener http = result(opensHttp);
            Monitoring monitoring = new Monitoring(config, server, node, reloader);
            parts.push(monitoring);
            api = Api.of(
                    identity(config, monitoring), monitoring.inspection(), server, node, config.acl(), config.ui());
            parts.push(new ConsulPresence(config, server, node));
            if (node != null) connect(node, api, http, monitoring.inspection());
            reloader.add(next -> reloadTls(next, rpc.transport(), http, node));
            if (node != null) reloader.add(_ -> node::findSecretPlugins);
            http.auditTo(audit);
            http.serve(api);
            if (server != null) {
                listen(config, rpc, api);
                server.joinCluster();
            }
        } catch (IOException | RuntimeException e) {
            close();
            throw e;
        }
    }

    /** @throws IOException with a message for the operator */
    static Agent start(AgentConfig config) throws IOException {
        return new Agent(config);
    }

    private static Server openServer(ServerSection section, RpcServer rpc) throws IOException {
        return Server.open(
                section.settings(), section.cluster().log(), section.cluster().cluster(), rpc);
    }

    private static Runnable reloadTls(
            AgentConfig next, Transport transport, HttpListener http, @Nullable LocalNode node) throws IOException {
        AgentTls tls = next.security().loadTls();
        return () -> {
            transport.use(tls);
            http.use(tls);
            if (node != null) node.noteHttps(next.security().servesHttps());
        };
    }

    private static void connect(LocalNode node, Router api, HttpListener http, Inspection inspection) {
        Router nodeApi = Api.ofNode(node, inspection);
        node.connect(
                stream -> Tunnel.serve(stream, nodeApi), DiskRoutes.through(api, node.identity()), http::serveTask);
    }

    private static void listen(AgentConfig config, RpcServer rpc, Router api) throws IOException {
        rpc.register(Tunnel.TO_SERVER, Audience.ANY_AGENT, (stream, _) -> Tunnel.serve(stream, api));
        rpc.listen(config.rpc().bind().socketAddress());
    }

    private static AgentIdentity identity(AgentConfig config, Monitoring monitoring) {
        return new AgentIdentity(config.name(), config.region(), config.datacenter(), monitoring::describeConfig);
    }

    private static <T> T result(Future<T> finished) throws IOException {
        if (finished.state() == Future.State.SUCCESS) return finished.resultNow();
        Throwable cause = finished.exceptionNow();
        throw cause instanceof IOException failure ? failure : new IOException("cannot start: " + cause, cause);
    }

    Reloader reloader() {
        return reloader;
    }

    Router api() {
        return api;
    }

    /** Moves this node's work elsewhere if it is to drain, and gives up this server's place in its cluster. */
    void leave(Leaving leaving) throws IOException {
        try {
            if (node != null && leaving.drain() != null) node.drain(leaving.drain());
            if (server != null) server.cluster().leave();
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    /** Completes if the server can no longer write its log. */
    CompletableFuture<Throwable> failure() {
        return server == null ? new CompletableFuture<>() : server.failure();
    }

    @Override
    public void close() {
        for (AutoCloseable part = parts.poll(); part != null; part = parts.poll()) {
            try {
                part.close();
            } catch (Exception e) {
                LOG.warn("could not close the {}: {}", part.getClass().getSimpleName(), e.getMessage());
            }
        }
    }
}
