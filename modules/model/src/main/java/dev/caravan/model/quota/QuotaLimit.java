package dev.caravan.model.quota;

import static java.util.Objects.requireNonNullElse;

import dev.caravan.model.Bytes;
import dev.caravan.model.Digest;
import dev.caravan.model.codec.Inline;
import dev.caravan.model.codec.NullWhenEmpty;
import dev.caravan.model.schema.Label;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a quota allows in one region or, in a {@link QuotaUsage}, what is used of that.
 *
 * @param variablesLimit the older place of {@link Storage#variablesMb}
 * @param hash keys the limit's usage
 */
public record QuotaLimit(String region, @Nullable RegionLimit regionLimit, long variablesLimit, Bytes hash) {
    @NullWhenEmpty
    public record RegionLimit(
            @Inline Amounts amounts,
            List<Device> devices,
            @Nullable Storage storage,
            List<PoolLimit> nodePools) {
        static final RegionLimit NONE = new RegionLimit(Amounts.ZERO, List.of(), null, List.of());
    }

    /** For the jobs of one node pool, within the region's limit. */
    @NullWhenEmpty
    public record PoolLimit(
            String nodePool,
            @Inline Amounts amounts,
            List<Device> devices,
            @Nullable Storage storage) {}

    public record Device(@Label String name, long count) {}

    public record Storage(long variablesMb, long hostVolumesMb) {
        public static final Storage NONE = new Storage(0, 0);
    }

    public RegionLimit resources() {
        return requireNonNullElse(regionLimit, RegionLimit.NONE);
    }

    public Storage storage() {
        return requireNonNullElse(resources().storage(), Storage.NONE);
    }

    /** With its hash, and the limit on variables in both its places. */
    QuotaLimit canonical() {
        RegionLimit given = resources();
        long variables = storage().variablesMb() != 0 ? storage().variablesMb() : variablesLimit;
        var whole = new RegionLimit(
                given.amounts(),
                given.devices(),
                new Storage(variables, storage().hostVolumesMb()),
                given.nodePools());
        return new QuotaLimit(region, whole, variables, Digest.of(region, whole));
    }
}
