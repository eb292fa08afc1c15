package dev.caravan.agent.config;

import dev.caravan.cluster.LogConfig;
import dev.caravan.cluster.gossip.GossipKeys;
import dev.caravan.cluster.membership.ClusterConfig;
import dev.caravan.cluster.membership.JoinPlan;
import dev.caravan.model.cluster.AutopilotConfiguration;
import dev.caravan.state.Feature;
import dev.caravan.text.HostPort;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** What a server's configuration says about its log, and about the other servers. */
public record ClusterSection(LogConfig log, ClusterConfig cluster) {
    private static final int GOSSIP_PORT = 4648;

    /** Who the agent is, as the rest of the configuration has settled. */
    record Self(String name, String region, String datacenter, Listener rpc, Listener serf, boolean devMode) {}

    static ClusterSection read(Settings root, Self self, Path folder) {
        Settings server = root.block("server");
        int expect = server.number("bootstrap_expect", self.devMode ? 1 : 0);
        server.number("raft_protocol", 3, 3, 3);
        // A snapshot is taken as soon as it is due, with no timer.
        server.accept("raft_snapshot_interval");
        var log = new LogConfig(
                folder.resolve("raft"),
                self.rpc.advertised().toString(),
                expect == 1,
                LogConfig.SNAPSHOT_AFTER_BYTES,
                server.number("raft_snapshot_threshold", LogConfig.SNAPSHOT_AFTER_COMMANDS, 1, Integer.MAX_VALUE),
                server.number("raft_trailing_logs", LogConfig.TRAILING_ENTRIES),
                LogConfig.ELECTION_TIMEOUT.multipliedBy(server.number("raft_multiplier", 1, 1, 10)));
        var cluster = new ClusterConfig(
                self.name + "." + self.region,
                self.region,
                self.datacenter,
                folder,
                self.rpc.advertised(),
                self.serf.advertised(),
                self.serf.bind(),
                expect,
                server.number("feature_level", Feature.LATEST_LEVEL, Feature.FIRST_LEVEL, Feature.LATEST_LEVEL),
                server.parsed("encrypt", GossipKeys::checked, ""),
                joinPlan(server),
                server.flag("rejoin_after_leave", false));
        return new ClusterSection(log, cluster);
    }

    static AutopilotConfiguration autopilot(Settings block) {
        AutopilotConfiguration defaults = AutopilotConfiguration.DEFAULT;
        return defaults.with()
                .cleanupDeadServers(block.flag("cleanup_dead_servers", defaults.cleanupDeadServers()))
                .lastContactThreshold(block.duration("last_contact_threshold", defaults.lastContactThreshold()))
                .maxTrailingLogs(block.number("max_trailing_logs", (int) defaults.maxTrailingLogs()))
                .minQuorum(block.number("min_quorum", defaults.minQuorum()))
                .serverStabilizationTime(
                        block.duration("server_stabilization_time", defaults.serverStabilizationTime()))
                .build();
    }

    /** The same keys may stand in {@code server} itself, as they did before {@code server_join}. */
    private static JoinPlan joinPlan(Settings server) {
        Settings join = server.block("server_join");
        return new JoinPlan(
                addresses(server, join, "start_join"),
                addresses(server, join, "retry_join"),
                join.number("retry_max", server.number("retry_max", 0)),
                join.duration("retry_interval", server.duration("retry_interval", JoinPlan.NONE.interval())));
    }

    private static List<HostPort> addresses(Settings server, Settings join, String key) {
        return Stream.of(server, join)
                .flatMap(block -> Addresses.listed(block, key, GOSSIP_PORT))
                .distinct()
                .toList();
    }
}
