package dev.caravan.node.dns;

import dev.caravan.node.session.Watches;
import dev.caravan.text.HostPort;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketAddress;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.Semaphore;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves the catalog's passing instances in DNS, over UDP and TCP on one port. */
public final class ServiceDns implements Closeable {
    private static final Logger LOG = LoggerFactory.getLogger(ServiceDns.class);
    private static final int LARGEST_QUERY_BYTES = 4096;
    private static final int MOST_DATAGRAMS = 1024;
    private static final int MOST_CONNECTIONS = 256;
    private static final Duration IDLE_CONNECTION = Duration.ofSeconds(10);
    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofMillis(100);

    private interface Work {
        void run() throws IOException, InterruptedException;
    }

    private final DatagramSocket udp;
    private final ServerSocket tcp;
    private final Directory directory;
    private final Responder responder;
    private final Semaphore datagrams = new Semaphore(MOST_DATAGRAMS);
    private final Semaphore connections = new Semaphore(MOST_CONNECTIONS);

    private ServiceDns(DatagramSocket udp, ServerSocket tcp, Directory directory) {
        this.udp = udp;
        this.tcp = tcp;
        this.directory = directory;
        responder = new Responder(new Zone(directory));
    }

    /**
     * @param connected whether the node has a server
     * @throws IOException with a message for the operator
     */
    public static ServiceDns open(HostPort address, Watches watches, BooleanSupplier connected) throws IOException {
        ServerSocket tcp = new ServerSocket();
        try {
            tcp.bind(address.socketAddress());
            var dns = new ServiceDns(
                    new DatagramSocket(tcp.getLocalSocketAddress()), tcp, new Directory(watches, connected));
            dns.repeat(dns::receive);
            dns.repeat(dns::accept);
            return dns;
        } catch (IOException e) {
            tcp.close();
            throw new IOException("cannot listen for DNS on " + address + ": " + e.getMessage(), e);
        }
    }

    public int port() {
        return tcp.getLocalPort();
    }

    /** Stops watching the services that no one has asked for lately. */
    public void forgetIdle() {
        directory.forgetIdle();
    }

    @Override
    public void close() throws IOException {
        udp.close();
        tcp.close();
    }

    private void receive() throws IOException, InterruptedException {
        var packet = new DatagramPacket(new byte[LARGEST_QUERY_BYTES], LARGEST_QUERY_BYTES);
        udp.receive(packet);
        SocketAddress asker = packet.getSocketAddress();
        start(datagrams, () -> {
            byte[] response = responder
                    .respond(Arrays.copyOf(packet.getData(), packet.getLength()), false)
                    .orElse(null);
            if (response != null) udp.send(new DatagramPacket(response, response.length, asker));
        });
    }

    private void accept() throws IOException, InterruptedException {
        Socket socket = tcp.accept();
        start(connections, () -> {
            try (socket) {
                converse(socket);
            }
        });
    }

    /** Each message follows its length, and a connection may carry many. */
    private void converse(Socket socket) throws IOException, InterruptedException {
        socket.setSoTimeout((int) IDLE_CONNECTION.toMillis());
        var in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
        var out = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream()));
        while (!tcp.isClosed()) {
            byte[] response = responder
                    .respond(in.readNBytes(in.readUnsignedShort()), true)
                    .orElse(null);
            if (response == null) return;
            out.writeShort(response.length);
            out.write(response);
            out.flush();
        }
    }

    private static void start(Semaphore room, Work work) throws InterruptedException {
        room.acquire();
        Thread.ofVirtual().name("dns").start(() -> {
            try {
                work.run();
            } catch (IOException | InterruptedException _) {
                // The asker has gone, or has fallen silent.
            } finally {
                room.release();
            }
        });
    }

    private void repeat(Work round) {
        Thread.ofVirtual().name("dns-listener").start(() -> {
            try {
                while (!tcp.isClosed()) attempt(round);
            } catch (InterruptedException _) {
                Thread.currentThread().interrupt();
            }
        });
    }

    private void attempt(Work round) throws InterruptedException {
        try {
            round.run();
        } catch (IOException e) {
            if (!udp.isClosed()) LOG.warn("cannot take a DNS query: {}", e.getMessage());
            Thread.sleep(PAUSE_AFTER_FAILURE);
        }
    }
}
