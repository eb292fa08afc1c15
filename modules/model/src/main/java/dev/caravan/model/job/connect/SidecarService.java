package dev.caravan.model.job.connect;

import dev.caravan.model.codec.Json;
import dev.caravan.model.schema.DiffName;
import dev.caravan.model.schema.ReplacesAllocation;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How the sidecar proxy is registered. */
@RecordBuilder
public record SidecarService(
        List<String> tags,
        @ReplacesAllocation String port,

        @DiffName("ConsulProxy") @ReplacesAllocation @Nullable
        Proxy proxy,

        @Json("DisableDefaultTCPCheck") boolean disableDefaultTcpCheck,
        Map<String, String> meta)
        implements SidecarServiceBuilder.With {}
