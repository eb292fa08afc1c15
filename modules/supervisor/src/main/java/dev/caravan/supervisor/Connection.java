package dev.caravan.supervisor;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** One end of the socket between agent and supervisor. Sending never blocks, so neither can stall the other. */
final class Connection implements AutoCloseable {
    static final String SOCKET = "socket";
    private static final Duration LINGER = Duration.ofSeconds(2);

    private final SocketChannel channel;
    private final DataInputStream in;
    private final DataOutputStream out;
    /** An empty entry ends the writer. */
    private final BlockingQueue<Optional<Message>> outbox = new LinkedBlockingQueue<>();

    private final Thread writer;

    /** Exchanges versions with the other end. */
    Connection(SocketChannel channel) throws IOException {
        this.channel = channel;
        in = new DataInputStream(new BufferedInputStream(Channels.newInputStream(channel)));
        out = new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(channel)));
        try {
            out.writeInt(Wire.VERSION);
            out.flush();
            int version = in.readInt();
            if (version != Wire.VERSION) {
                throw new ProtocolException(
                        "the other side speaks supervisor protocol " + version + ", and this one only " + Wire.VERSION);
            }
        } catch (IOException e) {
            channel.close();
            throw e;
        }
        writer = Thread.ofPlatform().name("supervisor-socket").daemon().start(this::writeUntilClosed);
    }

    void send(Message message) {
        outbox.add(Optional.of(message));
    }

    Message receive() throws IOException {
        return Wire.read(in);
    }

    /** Writes out what is queued, and hangs up. */
    @Override
    public void close() {
        outbox.add(Optional.empty());
        try {
            if (!writer.join(LINGER)) writer.interrupt();
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    private void writeUntilClosed() {
        try (channel) {
            for (Optional<Message> next = outbox.take(); next.isPresent(); next = outbox.take()) {
                Wire.write(out, next.get());
                if (outbox.isEmpty()) out.flush();
            }
            out.flush();
        } catch (IOException | InterruptedException _) {
            // The channel is closed now, which is how the reading thread learns of it.
        }
    }
}
