package dev.caravan.model.job;

import dev.caravan.model.schema.Default;
import dev.caravan.model.schema.Hcl;
import dev.caravan.model.schema.Identifies;
import dev.caravan.model.schema.Range;
import dev.caravan.model.schema.Required;
import java.util.List;

/** Prefers nodes that spread allocations over an attribute's values: evenly, or by the targets' percentages. */
public record Spread(
        @Required @Identifies String attribute,
        @Default("50") @Range(min = 1, max = 100) Integer weight,
        @Hcl("target") List<SpreadTarget> spreadTarget) {}
