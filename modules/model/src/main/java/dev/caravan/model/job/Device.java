package dev.caravan.model.job;

import dev.caravan.model.schema.Default;
import dev.caravan.model.schema.Label;
import dev.caravan.model.schema.Range;
import dev.caravan.model.schema.Required;
import java.util.List;

/**
 * Devices, such as GPUs, that a task needs.
 *
 * @param name {@code type}, {@code vendor/type} or {@code vendor/type/model}
 */
public record Device(
        @Label @Required String name,
        @Default("1") @Range Integer count,
        List<Constraint> constraints,
        List<Affinity> affinities) {}
