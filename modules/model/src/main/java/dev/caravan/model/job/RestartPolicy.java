package dev.caravan.model.job;

import dev.caravan.model.codec.WireNames;
import dev.caravan.model.schema.Default;
import dev.caravan.model.schema.OneOf;
import dev.caravan.model.schema.ReplacesAllocation;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;

/**
 * How a node restarts a failed task.
 *
 * @param attempts restarts allowed in one interval; 3 in batch jobs, otherwise 2
 * @param interval 24h in batch jobs, otherwise 30m
 * @param mode once the attempts are used up, fail the task, or wait for the next interval
 */
@RecordBuilder
public record RestartPolicy(
        Integer attempts,
        Duration interval,
        @Default("15s") Duration delay,
        @Default("fail") @OneOf(Mode.class) String mode,
        @Default("false") @ReplacesAllocation Boolean renderTemplates)
        implements RestartPolicyBuilder.With {

    /** What happens once the attempts are used up. */
    public enum Mode {
        FAIL,
        DELAY
    }

    public Mode modeKind() {
        return WireNames.require(Mode.class, mode);
    }
}
