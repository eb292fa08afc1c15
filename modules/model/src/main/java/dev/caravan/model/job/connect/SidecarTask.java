package dev.caravan.model.job.connect;

import dev.caravan.model.job.Identity;
import dev.caravan.model.job.LogConfig;
import dev.caravan.model.job.Resources;
import dev.caravan.model.job.VolumeMount;
import dev.caravan.model.schema.Default;
import dev.caravan.model.schema.Hcl;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Changes to the task that is added to run the proxy or the gateway. */
@RecordBuilder
public record SidecarTask(
        String name,
        String driver,
        String user,
        Map<String, Object> config,
        Map<String, String> env,
        Map<String, String> meta,
        @Default(Default.BLOCK) Resources resources,
        @Hcl("logs") @Default(Default.BLOCK) LogConfig logConfig,
        @Default("5s") Duration killTimeout,
        String killSignal,
        @Default("0s") Duration shutdownDelay,
        List<VolumeMount> volumeMounts,
        List<Identity> identities)
        implements SidecarTaskBuilder.With {}
