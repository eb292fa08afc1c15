package dev.caravan.cluster;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** The state that a {@link ReplicatedLog} drives. */
public interface LogApplier {
    /**
     * Applies a committed command, deterministically. This, {@link #snapshot} and {@link #restore} never overlap. To
     * refuse a command, return a result that says so: throwing stops the log.
     */
    Object apply(byte[] command);

    /** Captures the state, quickly. It is written on another thread, while further commands are applied. */
    Snapshot snapshot();

    /** Replaces the state with what a snapshot wrote. The stream is buffered, and its checksum has been verified. */
    void restore(InputStream snapshot) throws IOException;

    /**
     * This server leads, has applied every earlier command, and takes appends. This and the other notices come in order
     * on a thread of their own, so they may block. The first may come before the log's {@code open} has returned.
     */
    void leaderReady();

    /** Follows each {@link #leaderReady}, at the latest when the log closes. */
    void leadershipLost();

    /** The log has stopped for good, as the disk or {@link #apply} failed. The process should end. */
    void failed(Throwable cause);

    @FunctionalInterface
    interface Snapshot {
        void writeTo(OutputStream out) throws IOException;
    }
}
