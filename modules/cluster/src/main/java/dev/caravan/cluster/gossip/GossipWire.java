package dev.caravan.cluster.gossip;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.caravan.model.codec.BinaryCodec;
import dev.caravan.model.codec.CodecException;
import dev.caravan.text.HostPort;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One request and its answer on a TCP connection. The answering side speaks first, with a challenge that the request is
 * sealed with, and the answer is sealed with one from the request. So a recording of either is of no use later.
 */
final class GossipWire implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(GossipWire.class);
    private static final byte[] GREETING = "caravan-gossip 1\n".getBytes(UTF_8);
    private static final int TIMEOUT_MILLIS = 5000;
    private static final int MAX_FRAME_BYTES = 1 << 20;
    private static final int MAX_CONNECTIONS = 64;

    /** @param change null unless it is about the keys */
    record Request(List<Rumor> rumors, @Nullable KeyChange change, String key) {}

    /** @param refusal why the keys were not changed, or empty */
    record Answer(List<Rumor> rumors, List<String> keys, String refusal) {}

    private final GossipKeys keys;
    private final ServerSocket listener;
    private final Semaphore room = new Semaphore(MAX_CONNECTIONS);

    GossipWire(HostPort bind, GossipKeys keys) throws IOException {
        this.keys = keys;
        listener = new ServerSocket();
        try {
            listener.setReuseAddress(true);
            listener.bind(new InetSocketAddress(bind.host(), bind.port()));
        } catch (IOException e) {
            listener.close();
            throw new IOException("cannot listen for gossip on " + bind + ": " + e.getMessage(), e);
        }
    }

    void serve(Function<Request, Answer> handler) {
        Thread.ofVirtual().name("gossip-listener").start(() -> {
            while (!listener.isClosed()) {
                room.acquireUninterruptibly();
                try {
                    Socket socket = listener.accept();
                    Thread.startVirtualThread(() -> answer(socket, handler));
                } catch (IOException _) {
                    room.release();
                    LockSupport.parkNanos(Duration.ofMillis(100).toNanos()); // closed, or out of file descriptors
                }
            }
        });
    }

    private void answer(Socket socket, Function<Request, Answer> handler) {
        try (socket) {
            var in = input(socket);
            var out = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream()));
            byte[] challenge = GossipKeys.nonce();
            out.write(GREETING);
            write(out, challenge);
            byte[] theirs = read(in);
            Answer answer = handler.apply(BinaryCodec.read(Request.class, keys.unseal(read(in), challenge)));
            write(out, keys.seal(BinaryCodec.write(Answer.class, answer), theirs));
        } catch (IOException | CodecException e) {
            LOG.debug("gossip from {} was refused: {}", socket.getRemoteSocketAddress(), e.getMessage());
        } finally {
            room.release();
        }
    }

    Answer ask(HostPort other, Request request) throws IOException {
        try (Socket socket = new Socket()) {
            InetSocketAddress address = new InetSocketAddress(other.host(), other.port());
            if (address.isUnresolved()) throw new IOException("unknown host");
            socket.connect(address, TIMEOUT_MILLIS);
            var in = input(socket);
            var out = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream()));
            if (!Arrays.equals(in.readNBytes(GREETING.length), GREETING)) {
                throw new IOException("this is not the gossip port of a Caravan server");
            }
            byte[] challenge = read(in);
            byte[] ours = GossipKeys.nonce();
            write(out, ours);
            write(out, keys.seal(BinaryCodec.write(Request.class, request), challenge));
            return BinaryCodec.read(Answer.class, keys.unseal(read(in), ours));
        } catch (EOFException e) {
            throw new IOException("it hung up, as a server with another gossip key does", e);
        } catch (CodecException e) {
            throw new IOException("its answer makes no sense: " + e.getMessage(), e);
        }
    }

    private static DataInputStream input(Socket socket) throws IOException {
        socket.setSoTimeout(TIMEOUT_MILLIS);
        socket.setTcpNoDelay(true);
        return new DataInputStream(new BufferedInputStream(socket.getInputStream()));
    }

    private static void write(DataOutputStream out, byte[] frame) throws IOException {
        out.writeInt(frame.length);
        out.write(frame);
        out.flush();
    }

    private static byte[] read(DataInputStream in) throws IOException {
        int length = in.readInt();
        if (length < 0 || length > MAX_FRAME_BYTES)
            throw new IOException("a message of " + length + " bytes is over the limit");
        byte[] frame = in.readNBytes(length);
        if (frame.length < length) throw new EOFException();
        return frame;
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
