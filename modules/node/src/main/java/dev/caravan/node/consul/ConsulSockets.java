package dev.caravan.node.consul;

import static java.util.Objects.requireNonNull;

import dev.caravan.integrations.consul.ConsulConfig;
import dev.caravan.integrations.http.Remote;
import dev.caravan.integrations.http.RemoteTls;
import dev.caravan.node.files.AllocFolder;
import dev.caravan.text.HostPort;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The sockets in {@code alloc/tmp} through which tasks in a network of their own reach the Consul agent, which listens
 * in the host's. They pass bytes on unread, TLS and all. Safe for any thread.
 */
public final class ConsulSockets {
    static final String GRPC = "tmp/consul_grpc.sock";
    static final String HTTP = "tmp/consul_http.sock";

    private static final Logger LOG = LoggerFactory.getLogger(ConsulSockets.class);
    private static final int DEFAULT_GRPC_PORT = 8502;
    private static final int BUFFER_BYTES = 8 << 10;
    /** So that one allocation cannot use up the agent's descriptors. */
    private static final int MAX_CONNECTIONS = 256;

    private static final Duration RETRY_PAUSE = Duration.ofSeconds(1);

    private final NodeConsul consul;
    private final AllocFolder folder;
    private final Map<String, Thread> accepting = new HashMap<>();
    private final Set<Thread> carrying = ConcurrentHashMap.newKeySet();
    private final Semaphore room = new Semaphore(MAX_CONNECTIONS);
    private boolean closed;

    public ConsulSockets(NodeConsul consul, AllocFolder folder) {
        this.consul = consul;
        this.folder = folder;
    }

    /** Where Envoy gets its configuration: {@code HOST:PORT}, perhaps with a scheme, or {@code unix:///PATH}. */
    static String grpcAddress(NodeConsul consul) {
        ConsulConfig config = consul.client().config();
        if (!config.grpcAddress().isEmpty()) return config.grpcAddress();
        int port = Integer.parseInt(consul.facts().attributes().getOrDefault("consul.grpc", "0"));
        return new HostPort(config.remote().host(), port > 0 ? port : DEFAULT_GRPC_PORT).toString();
    }

    /** Opens {@link #GRPC} or {@link #HTTP}, unless it is open. */
    synchronized void open(String name) throws IOException {
        if (closed || accepting.containsKey(name)) return;
        Path path = folder.shared().resolve(name);
        ServerSocketChannel listener = AllocFolder.listen(
                folder.confine(requireNonNull(path.getParent())).resolve(path.getFileName()));
        accepting.put(name, Thread.ofVirtual().name("consul-socket").start(() -> accept(listener, name)));
    }

    public synchronized void close() {
        closed = true;
        accepting.values().forEach(Thread::interrupt);
        carrying.forEach(Thread::interrupt);
    }

    private void accept(ServerSocketChannel listener, String name) {
        try (listener) {
            while (listener.isOpen()) acceptOne(listener, name);
        } catch (IOException | InterruptedException _) {
            // The allocation has ended, or the agent is stopping.
        }
    }

    private void acceptOne(ServerSocketChannel listener, String name) throws InterruptedException {
        room.acquire();
        try {
            SocketChannel task = listener.accept();
            Thread carrier = Thread.ofVirtual().name("consul-socket").unstarted(() -> carry(task, name));
            carrying.add(carrier);
            carrier.start();
        } catch (IOException _) {
            room.release();
            Thread.sleep(RETRY_PAUSE);
        }
    }

    private void carry(SocketChannel task, String name) {
        try (task;
                SocketChannel agent = SocketChannel.open(target(name))) {
            Thread.startVirtualThread(() -> copy(task, agent));
            copy(agent, task);
        } catch (IOException | IllegalArgumentException e) {
            LOG.debug("cannot pass a connection on to Consul: {}", e.toString());
        } finally {
            carrying.remove(Thread.currentThread());
            room.release();
        }
    }

    private SocketAddress target(String name) {
        Remote remote = name.equals(HTTP)
                ? consul.client().config().remote()
                : Remote.parse(grpcAddress(consul), false, RemoteTls.DEFAULT);
        return remote.socket() != null
                ? UnixDomainSocketAddress.of(remote.socket())
                : new InetSocketAddress(remote.host(), remote.port());
    }

    private static void copy(SocketChannel from, SocketChannel to) {
        ByteBuffer buffer = ByteBuffer.allocate(BUFFER_BYTES);
        try {
            try {
                while (from.read(buffer.clear()) >= 0) {
                    for (buffer.flip(); buffer.hasRemaining(); ) to.write(buffer);
                }
            } finally {
                to.shutdownOutput();
            }
        } catch (IOException _) {
            // One end has hung up, which the other now hears of.
        }
    }
}
