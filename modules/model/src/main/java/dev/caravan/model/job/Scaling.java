package dev.caravan.model.job;

import dev.caravan.model.codec.Json;
import dev.caravan.model.schema.Default;
import dev.caravan.model.schema.Identifies;
import dev.caravan.model.schema.NotInHcl;
import dev.caravan.model.schema.OneOf;
import dev.caravan.model.schema.Range;
import dev.caravan.model.schema.Stage;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.Map;

/**
 * The limits within which a group's count or a task's resources may be scaled, and a policy for an autoscaler.
 *
 * @param min the group's count unless set
 * @param max required in a group
 * @param policy read by the autoscaler alone
 */
@RecordBuilder
public record Scaling(
        @Default(value = "horizontal", at = Stage.PARSED) @Identifies @OneOf(Type.class)
        String type,

        @Default("true") Boolean enabled,
        @Range Long min,
        @Default(value = "-1", at = Stage.ADMITTED) Long max,
        Map<String, Object> policy,
        @NotInHcl String id,
        @NotInHcl Map<String, String> target,
        @NotInHcl long createIndex,
        @NotInHcl long modifyIndex)
        implements ScalingBuilder.With {

    /** What is scaled. */
    public enum Type {
        HORIZONTAL,
        @Json("vertical_cpu")
        VERTICAL_CPU,
        @Json("vertical_mem")
        VERTICAL_MEM
    }
}
