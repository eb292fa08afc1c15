package dev.caravan.model.job;

import dev.caravan.model.schema.Default;
import dev.caravan.model.schema.OneOf;
import dev.caravan.model.schema.Required;
import dev.caravan.model.schema.Stage;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;

/**
 * Marks a task as a CSI storage plugin.
 *
 * @param healthTimeout 30s unless set
 */
@RecordBuilder
public record CsiPlugin(
        @Required String id,
        @Required @OneOf(Type.class) String type,
        @Default("/csi") String mountDir,
        @Default("/local/csi") String stagePublishBaseDir,
        @Default(value = "0s", at = Stage.PARSED) Duration healthTimeout)
        implements CsiPluginBuilder.With {

    /** Which of CSI's services the plugin offers. */
    public enum Type {
        NODE,
        CONTROLLER,
        MONOLITH
    }
}
