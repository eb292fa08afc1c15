package dev.caravan.drivers.docker;

import java.nio.ByteBuffer;

/**
 * How far one stream of a container's output has been copied: up to the {@code count}th message stamped {@code time}.
 * The pieces of a long line share one stamp.
 */
final class LogCursor {
    static final int BYTES = 2 * Long.BYTES;

    private long timeNanos;
    private long count;
    private long countReplayed;
    private boolean replaying = true;

    long timeNanos() {
        return timeNanos;
    }

    /** The engine is about to send again what may have been copied already. */
    void rewind() {
        replaying = true;
        countReplayed = 0;
    }

    /** Moves past a message, and tells whether it is new. After a new one all are, even if the clock is set back. */
    boolean advance(long stampNanos) {
        if (replaying && (stampNanos < timeNanos || (stampNanos == timeNanos && ++countReplayed <= count)))
            return false;
        replaying = false;
        count = stampNanos == timeNanos ? count + 1 : 1;
        timeNanos = stampNanos;
        return true;
    }

    void readFrom(ByteBuffer buffer) {
        timeNanos = buffer.getLong();
        count = buffer.getLong();
    }

    void writeTo(ByteBuffer buffer) {
        buffer.putLong(timeNanos).putLong(count);
    }
}
