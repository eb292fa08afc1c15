package dev.caravan.model.quota;

import dev.caravan.model.Bytes;
import dev.caravan.model.Digest;
import dev.caravan.model.codec.Computed;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Limits on what the namespaces that name it may use together. A region that it leaves out has none. */
@RecordBuilder
public record QuotaSpec(String name, String description, List<QuotaLimit> limits, long createIndex, long modifyIndex)
        implements QuotaSpecBuilder.With {
    @Computed
    public Bytes hash() {
        return Digest.of(name, description, limits);
    }

    public Optional<QuotaLimit> limitIn(String region) {
        return limits.stream().filter(limit -> limit.region().equals(region)).findFirst();
    }

    public QuotaSpec canonical() {
        return withLimits(limits.stream().map(QuotaLimit::canonical).toList());
    }

    /** What is wrong with its limits. */
    public List<String> mistakes() {
        List<String> mistakes = new ArrayList<>();
        Set<String> regions = new HashSet<>();
        for (QuotaLimit limit : limits) {
            String place = "the limit for region \"" + limit.region() + "\"";
            if (limit.region().isEmpty()) mistakes.add("a limit must name its region");
            if (!regions.add(limit.region())) mistakes.add(place + " is given twice");
            if (limit.regionLimit() == null) mistakes.add(place + " has no region_limit");
            Set<String> pools = new HashSet<>();
            for (QuotaLimit.PoolLimit pool : limit.resources().nodePools()) {
                if (pool.nodePool().isEmpty()) mistakes.add(place + " has a node_pool with no name");
                if (!pools.add(pool.nodePool()))
                    mistakes.add(place + " has node_pool \"" + pool.nodePool() + "\" twice");
                if (pool.storage() != null && !pool.storage().equals(QuotaLimit.Storage.NONE))
                    mistakes.add(place + " limits the storage of a node pool, but only a region's can be limited");
            }
        }
        return mistakes;
    }
}
