package dev.caravan.model.job;

import dev.caravan.model.codec.WireNames;
import dev.caravan.model.schema.OneOf;
import dev.caravan.model.schema.Required;

/**
 * Runs a task before or after the group's main tasks.
 *
 * @param sidecar keep the task running for as long as the main tasks do
 */
public record Lifecycle(
        @Required(toParse = true) @OneOf(Hook.class) String hook, boolean sidecar) {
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
