package dev.caravan.model.job;

import dev.caravan.model.codec.WireNames;
import dev.caravan.model.schema.OneOf;
import dev.caravan.model.schema.Required;
import io.soabase.recordbuilder.core.RecordBuilder;

/**
 * Runs a task before or after the group's main tasks.
 *
 * @param sidecar keep the task running for as long as the main tasks do
 */
@RecordBuilder
public record Lifecycle(
        @Required(toParse = true) @OneOf(Hook.class) String hook, boolean sidecar) implements LifecycleBuilder.With {
    /** When the task starts. */
    public enum Hook {
        PRESTART,
        POSTSTART,
        POSTSTOP
    }

    public Hook hookKind() {
        return WireNames.require(Hook.class, hook);
    }
}
