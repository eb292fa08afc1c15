package dev.caravan.cluster;

import java.util.List;
import java.util.function.BiConsumer;
import org.apache.ratis.conf.RaftProperties;
import org.apache.ratis.server.RaftServerConfigKeys;

/** Where we depart from Ratis's defaults, and why. */
final class RatisSettings {
    private static final String NEVER = "3650d";

    private RatisSettings() {}

    static RaftProperties of(LogConfig config, boolean alone) {
        RaftProperties properties = new RaftProperties();
        BiConsumer<String, Object> set = (key, value) -> properties.set("raft.server." + key, value.toString());
        long timeout = config.electionTimeout().toMillis();
        properties.set("raft.rpc.type", RaftTransport.Type.class.getName());
        RaftServerConfigKeys.setStorageDir(properties, List.of(config.folder().toFile()));

        set.accept("rpc.timeout.min", timeout + "ms");
        set.accept("rpc.timeout.max", 2 * timeout + "ms");
        set.accept("rpc.first-election.timeout.min", (alone ? 1 : timeout / 2) + "ms");
        set.accept("rpc.first-election.timeout.max", (alone ? 2 : timeout) + "ms");
        // This is both how long a leader that lost its quorum sits out, and the pause after which one steps down.
        set.accept("leaderelection.leader.step-down.wait-time", (alone ? 10 : 3) * timeout + "ms");
        // A new server may be busy with a large snapshot for a while.
        set.accept("staging.timeout", "15s");
        // A suspended machine should carry on when it wakes.
        set.accept("close.threshold", NEVER);

        // Entries must reach the log in the order in which they were submitted.
        set.accept("threadpool.client.cached", false);
        set.accept("threadpool.client.size", 1);
        set.accept("retrycache.expirytime", "2s");
        set.accept("log.appender.wait-time.min", "0ms");
        set.accept("log.log-metadata.enabled", false);

        // Small entries and segments keep only a few megabytes of the log in the heap.
        set.accept("log.appender.buffer.byte-limit", 2 * Entries.MAX_PAYLOAD_BYTES);
        set.accept("log.appender.snapshot.chunk.size.max", "2MB");
        set.accept("log.write.buffer.size", 2 * Entries.MAX_PAYLOAD_BYTES + Long.BYTES);
        set.accept("log.preallocated.size", "1MB");
        set.accept("log.segment.size.max", "4MB");
        set.accept("log.segment.cache.num.max", 1);

        // Ratis would write snapshots on the applying thread, so the compactor takes them instead.
        set.accept("snapshot.trigger-when-stop.enabled", false);
        set.accept("log.purge.gap", 1);
        return properties;
    }
}
