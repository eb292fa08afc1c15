package dev.caravan.model.job;

import dev.caravan.model.codec.Json;
import dev.caravan.model.codec.WireNames;
import dev.caravan.model.schema.Default;
import dev.caravan.model.schema.OneOf;
import dev.caravan.model.schema.Stage;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What happens to allocations whose node stops answering.
 *
 * @param lostAfter how long they count as unknown before they are lost
 * @param stopOnClientAfter how long the node itself lets them run
 * @param reconcile which to keep when the node returns after they were replaced
 */
public record Disconnect(
        @Default(value = "0s", at = Stage.ADMITTED) Duration lostAfter,
        @Nullable Duration stopOnClientAfter,
        @Default("true") Boolean replace,
        @Default("best_score") @OneOf(Reconcile.class) String reconcile) {

    /** Which of an allocation and its replacement survives. */
    public enum Reconcile {
        @Json("best_score")
        BEST_SCORE,
        @Json("keep_original")
        KEEP_ORIGINAL,
        @Json("keep_replacement")
        KEEP_REPLACEMENT,
        @Json("longest_running")
        LONGEST_RUNNING
    }

    public Reconcile reconcileKind() {
        return WireNames.require(Reconcile.class, reconcile);
    }
}
