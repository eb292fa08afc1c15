package dev.caravan.state;

import dev.caravan.model.Bytes;
import dev.caravan.model.Id;
import dev.caravan.model.cluster.AutopilotConfiguration;
import dev.caravan.model.eval.SchedulerConfiguration;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What holds for the whole cluster.
 *
 * @param trackedVersions how many untagged versions of a job are kept
 * @param rootKeys the keys that variables are encrypted with; the last is used for new values
 * @param featureLevel see {@link Feature}
 * @param autopilot null until the first leader brings its own
 * @param restoreIndex when a snapshot last replaced the state, and so the least index of any read
 */
@RecordBuilder
public record Settings(
        SchedulerConfiguration scheduler,
        int trackedVersions,
        List<RootKey> rootKeys,
        int featureLevel,
        @Nullable AutopilotConfiguration autopilot,
        long restoreIndex)
        implements SettingsBuilder.With {
    static final Settings INITIAL = new Settings(SchedulerConfiguration.DEFAULT, 6, List.of(), 0, null, 0);

    public record RootKey(Id id, Bytes material, Instant createTime) {}
}
