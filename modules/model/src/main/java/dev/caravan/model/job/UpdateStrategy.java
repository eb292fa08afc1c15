package dev.caravan.model.job;

import dev.caravan.model.codec.WireNames;
import dev.caravan.model.schema.Default;
import dev.caravan.model.schema.OneOf;
import dev.caravan.model.schema.Range;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;

/**
 * How a new version replaces running allocations. Service and system jobs have one by default.
 *
 * @param maxParallel how many allocations are replaced at a time; 0 replaces all at once, with no deployment
 * @param progressDeadline fails the deployment if no allocation becomes healthy for this long; 0 fails it at the first
 *     unhealthy one
 */
@RecordBuilder
public record UpdateStrategy(
        @Default("30s") Duration stagger,
        @Default("1") @Range Integer maxParallel,
        @Default("checks") @OneOf(HealthCheck.class) String healthCheck,
        @Default("10s") Duration minHealthyTime,
        @Default("5m") Duration healthyDeadline,
        @Default("10m") Duration progressDeadline,
        @Default("0") @Range Integer canary,
        @Default("false") Boolean autoRevert,
        @Default("false") Boolean autoPromote)
        implements UpdateStrategyBuilder.With {

    public HealthCheck healthCheckKind() {
        return WireNames.require(HealthCheck.class, healthCheck);
    }
}
