package dev.caravan.model.job;

import dev.caravan.model.codec.WireNames;
import dev.caravan.model.schema.Default;
import dev.caravan.model.schema.Hcl;
import dev.caravan.model.schema.OneOf;
import dev.caravan.model.schema.Stage;

/**
 * A condition that a node must meet. An operator's name can also be an attribute that holds the value, as in
 * {@code regexp = "^a"} or {@code distinct_hosts = true}.
 */
public record Constraint(
        @Hcl("attribute") String lTarget,
        @Hcl("value") String rTarget,

        @Hcl("operator") @Default(value = "=", at = Stage.PARSED) @OneOf(Operator.class)
        String operand) {

    public Operator operator() {
        return WireNames.require(Operator.class, operand);
    }

    /** As placement failures name it. */
    @Override
    public String toString() {
        return lTarget + " " + operand + " " + rTarget;
    }
}
