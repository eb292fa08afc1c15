package dev.caravan.model.job.connect;

import dev.caravan.model.codec.Json;
import dev.caravan.model.schema.Hcl;
import dev.caravan.model.schema.Identifies;
import dev.caravan.model.schema.Required;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs the service as a gateway: into the mesh, out of it, or between datacenters. */
@RecordBuilder
public record Gateway(
        @Nullable GatewayProxy proxy,
        @Nullable Ingress ingress,
        @Nullable Terminating terminating,
        @Nullable Mesh mesh) implements GatewayBuilder.With {

    /** A gateway from the mesh to services outside it. */
    public record Terminating(@Hcl("service") @Required List<LinkedService> services) {}

    /** A service outside the mesh, and how to reach it with TLS. */
    public record LinkedService(
            @Required @Identifies String name,
            @Json("CAFile") String caFile,
            String certFile,
            String keyFile,
            @Json("SNI") String sni) {}

    /** A gateway between datacenters. */
    public record Mesh() {}
}
