package dev.caravan.model.job;

import dev.caravan.model.schema.Label;
import dev.caravan.model.schema.Range;

/** The share of allocations wanted on nodes with one value of the attribute. */
public record SpreadTarget(
        @Label String value, @Range(max = 100) int percent) {}
