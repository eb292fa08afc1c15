package dev.caravan.protocol;

import java.io.IOException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Reaches the handlers of a server in this process, by handing arrays from one queue to another. */
final class LocalPeer implements Peer {
    private static final int WINDOW_BYTES = 1 << 20;
    private static final int MESSAGE_OVERHEAD_BYTES = 64;

    private final RpcServer server;
    private final Set<End> open = ConcurrentHashMap.newKeySet();
    private volatile boolean closed;

    LocalPeer(RpcServer server) {
        this.server = server;
    }

    @Override
    public MessageStream open(String name) throws IOException {
        End stream = new End();
        open.add(stream);
        stream.whenEnded(() -> open.remove(stream));
        if (closed) {
            stream.close();
            throw new IOException("the connection is closed");
        }
        server.serve(name, stream.other, Caller.LOCAL);
        return stream;
    }

    @Override
    public void close() {
        closed = true;
        open.forEach(End::close);
    }

    private static final class End extends QueuedStream {
        private final End other;
        private final boolean opener;
        private final AtomicLong unreadBytes = new AtomicLong();

        End() {
            this.opener = true;
            this.other = new End(this);
        }

        private End(End opener) {
            this.opener = false;
            this.other = opener;
        }

        @Override
        boolean isWritable() {
            return other.unreadBytes.get() < WINDOW_BYTES;
        }

        @Override
        void write(byte[] message) {
            other.unreadBytes.addAndGet(weight(message));
            other.onMessage(message);
        }

        @Override
        void writeFinish() {
            other.onFinish();
        }

        @Override
        void writeEnd(@Nullable String failure) {
            other.onEnd(opener ? "the caller hung up" : failure);
        }

        @Override
        void consumed(byte[] message) {
            if (unreadBytes.getAndAdd(-weight(message)) >= WINDOW_BYTES) other.wake();
        }

        private static long weight(byte[] message) {
            return (long) message.length + MESSAGE_OVERHEAD_BYTES;
        }
    }
}
