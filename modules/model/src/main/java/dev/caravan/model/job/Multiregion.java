package dev.caravan.model.job;

import dev.caravan.model.codec.Json;
import dev.caravan.model.schema.Default;
import dev.caravan.model.schema.Label;
import dev.caravan.model.schema.OneOf;
import dev.caravan.model.schema.Range;
import java.util.List;
import java.util.Map;

/** Runs a job in several regions. */
public record Multiregion(@Default(Default.BLOCK) Strategy strategy, List<Region> regions) {
    /**
     * How a new version spreads over the regions.
     *
     * @param maxParallel how many regions deploy at a time; 0 for all
     */
    public record Strategy(
            @Default("0") @Range Integer maxParallel,
            @OneOf(OnFailure.class) String onFailure) {}

    /** Which regions fail with a failed one, if not it and those after it. */
    public enum OnFailure {
        @Json("fail_all")
        FAIL_ALL,
        @Json("fail_local")
        FAIL_LOCAL
    }

    /** What differs in one region. */
    public record Region(
            @Label String name,
            @Default("1") @Range Integer count,
            List<String> datacenters,
            String nodePool,
            Map<String, String> meta) {}
}
