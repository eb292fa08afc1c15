package dev.caravan.model.job;

import dev.caravan.model.codec.WireNames;
import dev.caravan.model.schema.OneOf;
import dev.caravan.model.schema.Range;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;

/**
 * How a failed allocation is replaced on another node. By default a service job tries without limit, with an
 * exponential delay from 30s to 1h, and a batch job once in 24h, after 5s. System jobs have none.
 */
@RecordBuilder
public record ReschedulePolicy(
        @Range Integer attempts,
        Duration interval,
        Duration delay,
        @OneOf(DelayFunction.class) String delayFunction,
        Duration maxDelay,
        Boolean unlimited)
        implements ReschedulePolicyBuilder.With {

    /** How the delay grows from one attempt to the next. */
    public enum DelayFunction {
        CONSTANT,
        EXPONENTIAL,
        FIBONACCI
    }

    public DelayFunction delayFunctionKind() {
        return WireNames.require(DelayFunction.class, delayFunction);
    }

    public boolean enabled() {
        return unlimited || attempts > 0;
    }
}
