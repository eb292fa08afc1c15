package dev.caravan.model.node;

import dev.caravan.model.Bytes;
import dev.caravan.model.Digest;
import dev.caravan.model.codec.Computed;
import dev.caravan.model.codec.WireNames;
import dev.caravan.model.eval.SchedulerConfiguration;
import dev.caravan.model.eval.SchedulerConfigurationBuilder;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A set of nodes that jobs can be held to. */
@RecordBuilder
public record NodePool(
        String name,
        String description,
        Map<String, String> meta,
        @Nullable Duration nodeIdentityTtl,
        @Nullable SchedulerOverrides schedulerConfiguration,
        long createIndex,
        long modifyIndex)
        implements NodePoolBuilder.With {
    public static final String DEFAULT = "default";

    /** Stands for every node; no node can join it. */
    public static final String ALL = "all";

    /** Settings that differ from the cluster's for jobs in this pool. An empty algorithm or a null inherits. */
    public record SchedulerOverrides(
            String schedulerAlgorithm, @Nullable Boolean memoryOversubscriptionEnabled) {
        public SchedulerConfiguration over(SchedulerConfiguration cluster) {
            SchedulerConfigurationBuilder merged = cluster.with();
            if (!schedulerAlgorithm.isEmpty()) {
                merged.schedulerAlgorithm(
                        WireNames.require(SchedulerConfiguration.Algorithm.class, schedulerAlgorithm));
            }
            if (memoryOversubscriptionEnabled != null)
                merged.memoryOversubscriptionEnabled(memoryOversubscriptionEnabled);
            return merged.build();
        }
    }

    public static boolean includes(String pool, NodeProfile node) {
        return pool.equals(ALL) || pool.equals(node.nodePool());
    }

    public static NodePool named(String name, String description, long index) {
        return new NodePool(name, description, Map.of(), Duration.ofDays(1), null, index, index);
    }

    @Computed
    public Bytes hash() {
        return Digest.of(name, description, meta, nodeIdentityTtl, schedulerConfiguration);
    }

    public boolean isBuiltIn() {
        return name.equals(DEFAULT) || name.equals(ALL);
    }
}
