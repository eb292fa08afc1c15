package dev.caravan.model.job;

import dev.caravan.model.codec.OmitEmpty;
import dev.caravan.model.codec.WireNames;
import dev.caravan.model.schema.Default;
import dev.caravan.model.schema.OneOf;
import dev.caravan.model.schema.Range;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How allocations move, in a drain or a rebalance. Service jobs have one by default.
 *
 * @param surge how many successors may start while their predecessors still run, each of which stops only once its successor is healthy; takes the place of {@code max_parallel}
 */
@RecordBuilder
public record MigrateStrategy(
        @Default("1") @Range Integer maxParallel,
        @Default("checks") @OneOf(HealthCheck.class) String healthCheck,
        @Default("10s") Duration minHealthyTime,
        @Default("5m") Duration healthyDeadline,
        @OmitEmpty @Range @Nullable Integer surge)
        implements MigrateStrategyBuilder.With {
    public boolean surges() {
        return surge != null && surge > 0;
    }

    public HealthCheck healthCheckKind() {
        return WireNames.require(HealthCheck.class, healthCheck);
    }
}
