package dev.caravan.model.node;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A drain that is under way.
 *
 * @param deadline as the operator gave it: zero for none, negative to stop everything at once
 * @param forceDeadline when all that is left gets stopped, or null for never
 */
public record DrainStrategy(
        Duration deadline,
        boolean ignoreSystemJobs,
        @Nullable Instant forceDeadline,
        @Nullable Instant startedAt) {}
