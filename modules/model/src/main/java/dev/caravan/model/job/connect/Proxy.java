package dev.caravan.model.job.connect;

import dev.caravan.model.codec.Json;
import dev.caravan.model.job.Port;
import dev.caravan.model.schema.DiffName;
import dev.caravan.model.schema.Hcl;
import dev.caravan.model.schema.Range;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the sidecar proxy forwards. */
@RecordBuilder
public record Proxy(
        String localServiceAddress,
        @Range(max = Port.MAX) int localServicePort,
        @Hcl("upstreams") @DiffName("ConsulUpstreams") List<Upstream> upstreams,

        @Json(value = "Expose", aliases = "ExposeConfig") @Nullable
        Expose expose,

        @Nullable TransparentProxy transparentProxy,
        Map<String, Object> config)
        implements ProxyBuilder.With {}
