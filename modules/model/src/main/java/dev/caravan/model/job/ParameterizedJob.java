package dev.caravan.model.job;

import dev.caravan.model.codec.OmitEmpty;
import dev.caravan.model.codec.WireNames;
import dev.caravan.model.schema.Default;
import dev.caravan.model.schema.OneOf;
import dev.caravan.model.schema.Range;
import dev.caravan.model.schema.Stage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes a batch job a pattern from which {@code job dispatch} launches children.
 *
 * @param maxRunning further dispatches wait in order while this many children are unfinished; not in Nomad
 * @param keepRuns this many of the latest finished children are spared by garbage collection; not in Nomad
 */
public record ParameterizedJob(
        @Default(value = "optional", at = Stage.ADMITTED) @OneOf(Payload.class)
        String payload,

        List<String> metaRequired,
        List<String> metaOptional,
        @OmitEmpty @Range @Nullable Integer maxRunning,
        @OmitEmpty @Range @Nullable Integer keepRuns) {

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
