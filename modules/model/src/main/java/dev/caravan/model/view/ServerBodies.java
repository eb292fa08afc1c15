package dev.caravan.model.view;

import dev.caravan.model.Durations;
import dev.caravan.model.cluster.AutopilotConfiguration;
import dev.caravan.model.codec.Json;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The requests and replies about joining servers, their gossip keys, their leader and autopilot. */
public final class ServerBodies {
    private ServerBodies() {}

    public record Joined(
            @Json("num_joined") int joined, @Json("error") String error) {}

    public record GossipKey(String key) {}

    /** @param keys how many servers hold each */
    public record GossipKeys(Map<String, String> messages, Map<String, Integer> keys, int numNodes) {}

    public record Peer(String address, String id) {}

    public record Transfer(
            Peer from, Peer to, boolean noop, @Nullable String err) {}

    /** Unlike elsewhere in the API, durations are text. The three flags are for features that only Nomad Enterprise has. */
    public record Autopilot(
            boolean cleanupDeadServers,
            String lastContactThreshold,
            long maxTrailingLogs,
            int minQuorum,
            String serverStabilizationTime,
            boolean enableRedundancyZones,
            boolean disableUpgradeMigration,
            boolean enableCustomUpgrades,
            long createIndex,
            long modifyIndex) {

        public static Autopilot of(AutopilotConfiguration stored) {
            return new Autopilot(
                    stored.cleanupDeadServers(),
                    Durations.format(stored.lastContactThreshold()),
                    stored.maxTrailingLogs(),
                    stored.minQuorum(),
                    Durations.format(stored.serverStabilizationTime()),
                    false,
                    false,
                    false,
                    stored.createIndex(),
                    stored.modifyIndex());
        }

        /** @throws IllegalArgumentException if a value is wrong, or asks for what Caravan does not have */
        public AutopilotConfiguration toConfiguration() {
            if (enableRedundancyZones || enableCustomUpgrades)
                throw new IllegalArgumentException("Caravan has no redundancy zones or upgrade migrations");
            if (maxTrailingLogs < 0 || minQuorum < 0)
                throw new IllegalArgumentException("MaxTrailingLogs and MinQuorum must not be negative");
            return new AutopilotConfiguration(
                    cleanupDeadServers,
                    duration(lastContactThreshold),
                    maxTrailingLogs,
                    minQuorum,
                    duration(serverStabilizationTime),
                    0,
                    0);
        }

        private static Duration duration(String text) {
            Duration parsed = text.isEmpty() ? Duration.ZERO : Durations.parse(text);
            if (parsed.isNegative()) throw new IllegalArgumentException(text + " must not be negative");
            return parsed;
        }
    }
}
