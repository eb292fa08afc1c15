package dev.caravan.model.job;

import dev.caravan.model.codec.WireNames;
import dev.caravan.model.schema.Default;
import dev.caravan.model.schema.Hcl;
import dev.caravan.model.schema.OneOf;
import dev.caravan.model.schema.Range;
import dev.caravan.model.schema.Stage;
import io.soabase.recordbuilder.core.RecordBuilder;

/** A condition that makes a node more attractive or, with a negative weight, less. */
@RecordBuilder
public record Affinity(
        @Hcl("attribute") String lTarget,
        @Hcl("value") String rTarget,

        @Hcl("operator") @Default(value = "=", at = Stage.PARSED) @OneOf(Operator.class)
        String operand,

        @Default("50") @Range(min = -100, max = 100) Integer weight)
        implements AffinityBuilder.With {

    public Operator operator() {
        return WireNames.require(Operator.class, operand);
    }
}
