package dev.caravan.cluster;

import java.io.IOException;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides when to take a snapshot, writes it in the background, and then lets the log before it go. */
final class Compactor {
    private static final Logger LOG = LoggerFactory.getLogger(Compactor.class);

    private final LogConfig config;
    private final Snapshots snapshots;
    private long bytes;
    private long commands;
    private @Nullable Thread writer;
    private boolean paused;

    Compactor(LogConfig config, Snapshots snapshots) {
        this.config = config;
        this.snapshots = snapshots;
    }

    Snapshots snapshots() {
        return snapshots;
    }

    long trailingEntries() {
        return config.trailingEntries();
    }

    synchronized void count(int entryBytes, int entryCommands) {
        bytes += entryBytes;
        commands += entryCommands;
    }

    synchronized void compactIfDue(long term, long index, LogApplier applier, LongConsumer purge) {
        if (paused || !isDue() || (writer != null && writer.isAlive())) return;
        bytes = 0;
        commands = 0;
        LogApplier.Snapshot state = applier.snapshot();
        writer = Thread.ofPlatform().name("raft-snapshot").daemon().start(() -> write(term, index, state, purge));
    }

    /** A large state waits for a log of half its size, so that rewriting it stays a bounded share of the work. */
    private boolean isDue() {
        return commands >= config.snapshotAfterCommands()
                || bytes
                        >= Math.max(
                                config.snapshotAfterBytes(),
                                snapshots.latest().map(SnapshotFile::size).orElse(0L) / 2);
    }

    private void write(long term, long index, LogApplier.Snapshot state, LongConsumer purge) {
        try {
            snapshots.save(term, index, state);
            LOG.debug("took a snapshot at index {}", index);
            // Purging takes Ratis's lock on the log, for which whoever pauses us must not be kept waiting.
            Thread.startVirtualThread(() -> purgeQuietly(purge, index));
        } catch (IOException | RuntimeException e) {
            if (!Thread.interrupted()) LOG.error("cannot write a snapshot, so the log keeps growing: {}", e.toString());
        }
    }

    private static void purgeQuietly(LongConsumer purge, long index) {
        try {
            purge.accept(index);
        } catch (RuntimeException e) {
            LOG.debug("the log was not purged up to index {}: {}", index, e.toString());
        }
    }

    /** Abandons the snapshot being written, and takes no more until resumed. */
    void pause() {
        Thread running;
        synchronized (this) {
            paused = true;
            running = writer;
        }
        if (running == null) return;
        running.interrupt();
        try {
            running.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    synchronized void resume() {
        paused = false;
        bytes = 0;
        commands = 0;
    }
}
