package dev.caravan.model.job.connect;

import dev.caravan.model.codec.Json;
import dev.caravan.model.job.Port;
import dev.caravan.model.schema.DiffName;
import dev.caravan.model.schema.Hcl;
import dev.caravan.model.schema.Identifies;
import dev.caravan.model.schema.Range;
import java.util.List;

/** HTTP paths that can be reached from outside the mesh. */
public record Expose(
        @Json(value = "Paths", aliases = "Path") @Hcl("path") @DiffName("Paths")
        List<ExposedPath> paths) {
    /** One such path. */
    public record ExposedPath(
            String path,
            String protocol,
            @Range(max = Port.MAX) int localPathPort,
            @Identifies String listenerPort) {}
}
