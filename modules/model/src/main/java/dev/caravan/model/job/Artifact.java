package dev.caravan.model.job;

import dev.caravan.model.codec.WireNames;
import dev.caravan.model.schema.Default;
import dev.caravan.model.schema.Hcl;
import dev.caravan.model.schema.Identifies;
import dev.caravan.model.schema.OneOf;
import dev.caravan.model.schema.Required;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.Map;

/** A file, archive or repository that is fetched into the task's folder before it starts. */
@RecordBuilder
public record Artifact(
        @Hcl("source") @Required String getterSource,
        @Hcl("destination") @Identifies String relativeDest,
        @Hcl("mode") @Default("any") @OneOf(Mode.class) String getterMode,
        @Hcl("options") Map<String, String> getterOptions,
        @Hcl("headers") Map<String, String> getterHeaders,
        @Hcl("insecure") @Default("false") Boolean getterInsecure,
        boolean chown)
        implements ArtifactBuilder.With {

    /** What the destination is. */
    public enum Mode {
        ANY,
        FILE,
        DIR
    }

    public Mode modeKind() {
        return WireNames.require(Mode.class, getterMode);
    }
}
