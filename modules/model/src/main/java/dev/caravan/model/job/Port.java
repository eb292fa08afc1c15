package dev.caravan.model.job;

import dev.caravan.model.schema.Default;
import dev.caravan.model.schema.Hcl;
import dev.caravan.model.schema.Label;
import dev.caravan.model.schema.Range;
import dev.caravan.model.schema.Required;
import dev.caravan.model.schema.Stage;
import io.soabase.recordbuilder.core.RecordBuilder;

/**
 * A port on the node: a fixed one, or one that the scheduler picks.
 *
 * @param value the fixed port
 * @param to the port inside the allocation's network that it maps to; -1 for the same number
 * @param ignoreCollision let other allocations reserve the same fixed port
 */
@RecordBuilder
public record Port(
        @Label @Required String label,
        @Hcl("static") @Range(min = -1, max = Port.MAX) int value,
        @Range(min = -1, max = Port.MAX) int to,
        @Default(value = "default", at = Stage.ADMITTED) String hostNetwork,
        boolean ignoreCollision)
        implements PortBuilder.With {
    public static final int MAX = 65_535;

    /** Whether a service or a check names its port by number, not by label. */
    public static boolean isNumber(String port) {
        return port.matches("[1-9][0-9]{0,4}");
    }
}
