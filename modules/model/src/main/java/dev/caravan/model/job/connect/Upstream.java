package dev.caravan.model.job.connect;

import dev.caravan.model.job.Port;
import dev.caravan.model.schema.Identifies;
import dev.caravan.model.schema.OneOf;
import dev.caravan.model.schema.Range;
import dev.caravan.model.schema.Required;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A service in the mesh that the group reaches on a local port or socket. */
public record Upstream(
        @Required @Identifies String destinationName,
        String destinationNamespace,
        String destinationPartition,
        String destinationPeer,
        String destinationType,
        String datacenter,
        String localBindAddress,
        @Range(max = Port.MAX) int localBindPort,
        String localBindSocketPath,
        String localBindSocketMode,
        @Nullable MeshGateway meshGateway,
        Map<String, Object> config) {

    /** Which mesh gateway carries traffic to another datacenter. */
    public record MeshGateway(@OneOf(Mode.class) String mode) {}

    /** Whose gateway is used. */
    public enum Mode {
        LOCAL,
        REMOTE,
        NONE
    }
}
