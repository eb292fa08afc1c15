package dev.caravan.cluster;

import java.nio.file.Path;
import java.util.List;

/**
 * How to run a log. A snapshot is taken once the log since the last one has reached either threshold.
 *
 * @param folder holds the log and its snapshots, and nothing else
 * @param address the {@code host:port} at which other servers reach this one
 * @param cofounders the other servers of a new cluster; ignored once the folder holds a log
 */
public record LogConfig(
        Path folder, String address, List<Member> cofounders, long snapshotAfterBytes, long snapshotAfterCommands) {
    public static LogConfig alone(Path folder, String address) {
        return new LogConfig(folder, address, List.of(), 32 << 20, 50_000);
    }
}
