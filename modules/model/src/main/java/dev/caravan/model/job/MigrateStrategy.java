package dev.caravan.model.job;

import dev.caravan.model.codec.WireNames;
import dev.caravan.model.schema.Default;
import dev.caravan.model.schema.OneOf;
import dev.caravan.model.schema.Range;
import java.time.Duration;

/** How allocations leave a draining node. Service jobs have one by default. */
public record MigrateStrategy(
        @Default("1") @Range Integer maxParallel,
        @Default("checks") @OneOf(HealthCheck.class) String healthCheck,
        @Default("10s") Duration minHealthyTime,
        @Default("5m") Duration healthyDeadline) {

    public HealthCheck healthCheckKind() {
        return WireNames.require(HealthCheck.class, healthCheck);
    }
}
