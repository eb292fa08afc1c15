package dev.caravan.state;

import dev.caravan.model.Bytes;
import dev.caravan.model.Id;
import dev.caravan.model.eval.SchedulerConfiguration;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.List;

/**
 * What holds for the whole cluster.
 *
 * @param trackedVersions how many untagged versions of a job are kept
 * @param rootKeys the keys that variables are encrypted with; the last is used for new values
 */
@RecordBuilder
public record Settings(SchedulerConfiguration scheduler, int trackedVersions, List<RootKey> rootKeys)
        implements SettingsBuilder.With {
    static final Settings INITIAL = new Settings(SchedulerConfiguration.DEFAULT, 6, List.of());

    public record RootKey(Id id, Bytes material, Instant createTime) {}
}
