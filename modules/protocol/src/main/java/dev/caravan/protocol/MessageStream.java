package dev.caravan.protocol;

import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One end of an ordered, flow-controlled, duplex stream of messages. Calls block, so use virtual threads. Any thread
 * may send or close; one thread at a time receives.
 */
public interface MessageStream extends AutoCloseable {
    int MAX_MESSAGE_BYTES = 64 << 20;

    /**
     * Sends a message, first waiting while the other end is behind. The array must not change afterwards.
     *
     * @throws IOException if the stream has ended, or the message is over {@link #MAX_MESSAGE_BYTES}
     */
    void send(byte[] message) throws IOException;

    /**
     * Waits for the next message.
     *
     * @return null once the other end has finished sending, or its handler has returned
     * @throws IOException if the connection broke, the handler failed (with its message), or the stream was abandoned
     */
    byte @Nullable [] receive() throws IOException;

    /** As {@link #receive()}, but throws {@link java.net.SocketTimeoutException} after the timeout. */
    byte @Nullable [] receive(Duration timeout) throws IOException;

    /** Tells the other end that no more messages follow. This end can still receive. */
    void finishSending();

    /** Runs a quick action, on any thread, once the stream has ended for any reason; at once if it already has. */
    void whenEnded(Runnable action);

    /**
     * Ends the stream, and wakes threads that are blocked on it. What a handler has sent still arrives. The opener
     * abandons the stream instead: to know that its messages arrived, it finishes sending and receives until null.
     */
    @Override
    void close();
}
