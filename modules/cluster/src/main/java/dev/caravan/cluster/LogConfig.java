package dev.caravan.cluster;

import java.nio.file.Path;
import java.time.Duration;

/**
 * How to run a log. A snapshot is taken once the log since the last one has reached either threshold.
 *
 * @param folder holds the log and its snapshots, and nothing else
 * @param address the {@code host:port} at which other servers reach this one
 * @param foundsAlone an empty folder becomes a cluster of this one server, where otherwise it waits to be enrolled
 * @param trailingEntries are kept from before a snapshot, so that a follower that lags a little needs none
 * @param electionTimeout a follower stands for election after between one and two of these without a leader's word
 */
public record LogConfig(
        Path folder,
        String address,
        boolean foundsAlone,
        long snapshotAfterBytes,
        long snapshotAfterCommands,
        long trailingEntries,
        Duration electionTimeout) {
    public static final long SNAPSHOT_AFTER_BYTES = 32 << 20;
    public static final int SNAPSHOT_AFTER_COMMANDS = 50_000;
    public static final int TRAILING_ENTRIES = 64;
    public static final Duration ELECTION_TIMEOUT = Duration.ofSeconds(1);

    /** The longest that a leader with nothing to write leaves a follower without a word. */
    public Duration heartbeatInterval() {
        return electionTimeout.dividedBy(2);
    }
}
