package dev.caravan.model.job.connect;

import dev.caravan.model.codec.Json;
import dev.caravan.model.schema.Hcl;
import dev.caravan.model.schema.ReplacesAllocation;
import io.soabase.recordbuilder.core.RecordBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Joins a group's service to the mesh: through a sidecar proxy, as a gateway, or natively.
 *
 * @param isNative the task speaks to the mesh itself
 */
@RecordBuilder
public record Connect(
        @Json("Native") @Hcl("native") @ReplacesAllocation boolean isNative,
        @Nullable SidecarService sidecarService,
        @ReplacesAllocation @Nullable SidecarTask sidecarTask,
        @ReplacesAllocation @Nullable Gateway gateway)
        implements ConnectBuilder.With {}
