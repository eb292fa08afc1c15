package dev.caravan.model.job;

import dev.caravan.model.schema.Default;
import dev.caravan.model.schema.OneOf;
import java.util.List;

/** Whether a task's cores and devices should share one NUMA node. */
public record Numa(@Default("none") @OneOf(Strength.class) String affinity, List<String> devices) {
    /** How much it matters. */
    public enum Strength {
        NONE,
        PREFER,
        REQUIRE
    }
}
