package dev.caravan.protocol;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Turns a transport's callbacks into the blocking calls of a {@link MessageStream}. Callbacks never wait for a
 * sender, so an event loop may make them.
 */
abstract class QueuedStream implements MessageStream {
    private static final String CLOSED = "the stream is closed";

    private final ReentrantLock state = new ReentrantLock();
    private final Condition changed = state.newCondition();
    private final Deque<byte[]> inbox = new ArrayDeque<>(4);
    private final List<Runnable> endActions = new ArrayList<>(1);
    private boolean inboxComplete;
    private volatile @Nullable String endReason;

    /** Keeps calls to the transport in single file. It is never held while waiting for the other end. */
    private final ReentrantLock transport = new ReentrantLock();

    private boolean finishedSending;

    /** Whether the other end has room. When that becomes true, the transport calls {@link #wake}. */
    abstract boolean isWritable();

    abstract void write(byte[] message);

    abstract void writeFinish();

    /** Tells the other end that the stream is over: in good order, or with this failure. */
    abstract void writeEnd(@Nullable String failure);

    /** Gives back the room that a message took. */
    abstract void consumed(byte[] message);

    @Override
    public final void send(byte[] message) throws IOException {
        if (message.length > MAX_MESSAGE_BYTES) {
            throw new IOException(
                    "a message of " + message.length + " bytes is over the limit of " + MAX_MESSAGE_BYTES);
        }
        awaitWritable(Long.MAX_VALUE);
        transport.lock();
        try {
            requireOpen();
            if (finishedSending) throw new IOException("this end has finished sending");
            write(message);
        } finally {
            transport.unlock();
        }
    }

    @Override
    public final byte @Nullable [] receive() throws IOException {
        return take(Long.MAX_VALUE);
    }

    @Override
    public final byte @Nullable [] receive(Duration timeout) throws IOException {
        return take(TimeUnit.NANOSECONDS.convert(timeout));
    }

    private byte @Nullable [] take(long timeoutNanos) throws IOException {
        byte[] message;
        state.lock();
        try {
            waitUntil(() -> !inbox.isEmpty() || inboxComplete, timeoutNanos);
            message = inbox.poll();
            if (message == null && !inboxComplete) requireOpen();
        } finally {
            state.unlock();
        }
        if (message != null) consumed(message);
        return message;
    }

    @Override
    public final void finishSending() {
        transport.lock();
        try {
            if (!finishedSending && endReason == null) writeFinish();
            finishedSending = true;
        } finally {
            transport.unlock();
        }
    }

    @Override
    public final void whenEnded(Runnable action) {
        state.lock();
        try {
            if (endReason == null) {
                endActions.add(action);
                return;
            }
        } finally {
            state.unlock();
        }
        action.run();
    }

    @Override
    public final void close() {
        end(null);
    }

    /** Ends the stream from this side. */
    final void end(@Nullable String failure) {
        if (!markEnded(requireNonNullElse(failure, CLOSED), false)) return;
        transport.lock();
        try {
            writeEnd(failure);
        } finally {
            transport.unlock();
        }
    }

    final void awaitWritable(long timeoutNanos) throws IOException {
        state.lock();
        try {
            waitUntil(this::isWritable, timeoutNanos);
        } finally {
            state.unlock();
        }
    }

    final void wake() {
        update(() -> {});
    }

    final void onMessage(byte[] message) {
        update(() -> {
            if (endReason == null) inbox.add(message);
        });
    }

    final void onFinish() {
        update(() -> inboxComplete |= endReason == null);
    }

    /** The other side, or the connection, has ended the stream. Messages that came before can still be received. */
    final void onEnd(@Nullable String failure) {
        markEnded(requireNonNullElse(failure, "the other end has closed the stream"), failure == null);
    }

    private boolean markEnded(String reason, boolean clean) {
        state.lock();
        try {
            if (endReason != null) return false;
            endReason = reason;
            inboxComplete |= clean;
            changed.signalAll();
        } finally {
            state.unlock();
        }
        endActions.forEach(Runnable::run);
        return true;
    }

    private void update(Runnable change) {
        state.lock();
        try {
            change.run();
            changed.signalAll();
        } finally {
            state.unlock();
        }
    }

    private void requireOpen() throws IOException {
        if (endReason != null) throw new IOException(endReason);
    }

    private void waitUntil(BooleanSupplier condition, long timeoutNanos) throws IOException {
        try {
            long left = timeoutNanos;
            while (endReason == null && !condition.getAsBoolean()) {
                if (timeoutNanos == Long.MAX_VALUE) {
                    changed.await();
                } else if (left > 0) {
                    left = changed.awaitNanos(left);
                } else {
                    throw new SocketTimeoutException("no answer within " + timeoutNanos / 1_000_000 + " ms");
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted while waiting on a stream");
        }
    }
}
