package dev.caravan.cluster;

import java.util.concurrent.CompletableFuture;

/** A log of commands that every server applies in the same order. Safe for any thread. */
public interface ReplicatedLog extends AutoCloseable {
    int MAX_COMMAND_BYTES = 64 << 20;

    /**
     * Proposes a command, and returns at once. Commands commit in the order of the calls, and those that wait together
     * share one write to disk. The array must not change afterwards.
     *
     * <p>The future completes with what {@link LogApplier#apply} returned, once the command is on a quorum's disks and
     * applied here. It does so on the applying thread, so whatever is chained to it must not block. It fails with
     * {@link NotLeaderException}, or with {@link IllegalArgumentException} if the command is over
     * {@link #MAX_COMMAND_BYTES}.
     */
    CompletableFuture<Object> append(byte[] command);

    /**
     * Completes once a quorum has confirmed that this server leads, so that its state holds every write acknowledged
     * before the call. Fails with {@link NotLeaderException}.
     */
    CompletableFuture<Void> barrier();

    LogStatus status();

    /** Stops, failing the commands in flight. The applier is not called once this has returned. */
    @Override
    void close();
}
