package dev.caravan.model.cluster;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;

/**
 * How the leader looks after the set of servers.
 *
 * @param minQuorum no dead server is removed if fewer voters than this would remain
 */
@RecordBuilder
public record AutopilotConfiguration(
        boolean cleanupDeadServers,
        Duration lastContactThreshold,
        long maxTrailingLogs,
        int minQuorum,
        Duration serverStabilizationTime,
        long createIndex,
        long modifyIndex)
        implements AutopilotConfigurationBuilder.With {
    public static final AutopilotConfiguration DEFAULT =
            new AutopilotConfiguration(true, Duration.ofMillis(200), 250, 0, Duration.ofSeconds(10), 0, 0);
}
