package dev.caravan.server;

import dev.caravan.acl.AclSettings;
import dev.caravan.model.cluster.AutopilotConfiguration;
import dev.caravan.model.eval.SchedulerConfiguration;
import dev.caravan.model.eval.Schedulers;
import dev.caravan.server.identity.IdentitySettings;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;

/**
 * What a server's configuration decides.
 *
 * @param scheduler for a new cluster; afterwards operators change it through the API
 * @param schedulers at the start; a reload or the API may change them
 * @param eventBufferSize how many commands back the event stream can resume from; 0 turns the stream off
 * @param autopilot for a new cluster, as the scheduler's settings are
 */
@RecordBuilder
public record ServerSettings(
        String region,
        SchedulerConfiguration scheduler,
        Schedulers schedulers,
        HeartbeatTiming heartbeats,
        Retention retention,
        JobLimits jobs,
        IdentitySettings identity,
        AclSettings acl,
        int eventBufferSize,
        AutopilotConfiguration autopilot,
        SearchLimits search)
        implements ServerSettingsBuilder.With {

    public static final ServerSettings DEFAULT = new ServerSettings(
            "global",
            SchedulerConfiguration.DEFAULT,
            Schedulers.DEFAULT,
            new HeartbeatTiming(Duration.ofSeconds(10), Duration.ofSeconds(10), 50, Duration.ofMinutes(5)),
            new Retention(
                    Duration.ofMinutes(5),
                    Duration.ofHours(4),
                    Duration.ofHours(1),
                    Duration.ofHours(24),
                    Duration.ofHours(1),
                    Duration.ofHours(24),
                    Duration.ofHours(1)),
            new JobLimits(50, 100, 50_000, 6, 1 << 20),
            IdentitySettings.DEFAULT,
            AclSettings.DEFAULT,
            1000,
            AutopilotConfiguration.DEFAULT,
            new SearchLimits(true, 20, 100, 2));

    /**
     * @param maxPerSecond a large fleet is given a longer time to live, so as to stay below this rate
     * @param failoverTtl how long a new leader waits to hear from each node
     */
    public record HeartbeatTiming(Duration minTtl, Duration grace, double maxPerSecond, Duration failoverTtl) {}

    /** How often garbage is collected, and how long each kind of thing is kept after it has ended. */
    public record Retention(
            Duration interval,
            Duration jobs,
            Duration evaluations,
            Duration batchEvaluations,
            Duration deployments,
            Duration nodes,
            Duration expiredTokens) {
        public static final Retention NONE = new Retention(
                Duration.ZERO,
                Duration.ZERO,
                Duration.ZERO,
                Duration.ZERO,
                Duration.ZERO,
                Duration.ZERO,
                Duration.ZERO);
    }

    /** @param prefixMatches how many IDs of each kind a search returns */
    public record SearchLimits(boolean fuzzy, int prefixMatches, int fuzzyMatches, int shortestText) {}

    public record JobLimits(
            int defaultPriority, int maxPriority, int maxCount, int trackedVersions, long maxSourceBytes) {}
}
