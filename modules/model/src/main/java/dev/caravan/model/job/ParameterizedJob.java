package dev.caravan.model.job;

import dev.caravan.model.codec.WireNames;
import dev.caravan.model.schema.Default;
import dev.caravan.model.schema.OneOf;
import dev.caravan.model.schema.Stage;
import java.util.List;

/** Makes a batch job a pattern from which {@code job dispatch} launches children. */
public record ParameterizedJob(
        @Default(value = "optional", at = Stage.ADMITTED) @OneOf(Payload.class)
        String payload,

        List<String> metaRequired,
        List<String> metaOptional) {

    /** Whether a dispatch brings a payload. */
    public enum Payload {
        OPTIONAL,
        REQUIRED,
        FORBIDDEN
    }

    public Payload payloadKind() {
        return WireNames.require(Payload.class, payload);
    }
}
