package dev.caravan.model.view;

import dev.caravan.model.Id;
import dev.caravan.model.codec.OmitEmpty;
import dev.caravan.model.node.DriverInfo;
import dev.caravan.model.node.LastDrain;
import dev.caravan.model.node.Node;
import dev.caravan.model.node.NodeProfile;
import dev.caravan.model.node.NodeResources;
import dev.caravan.model.node.ReservedResources;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A node in a list. */
public record NodeStub(
        Id id,
        String address,
        String datacenter,
        String name,
        String nodeClass,
        String nodePool,
        String version,
        boolean drain,
        Node.Eligibility schedulingEligibility,
        Node.Status status,
        String statusDescription,
        Map<String, DriverInfo> drivers,
        Map<String, NodeProfile.HostVolume> hostVolumes,
        @OmitEmpty Map<String, String> attributes,
        @OmitEmpty @Nullable NodeResources nodeResources,
        @OmitEmpty @Nullable ReservedResources reservedResources,
        @Nullable LastDrain lastDrain,
        long createIndex,
        long modifyIndex) {

    public static NodeStub of(Node node, boolean withResources, boolean withOs) {
        NodeProfile profile = node.profile();
        String address = profile.httpAddr();
        return new NodeStub(
                profile.id(),
                address.substring(0, Math.max(0, address.lastIndexOf(':')))
                        .replace("[", "")
                        .replace("]", ""),
                profile.datacenter(),
                profile.name(),
                profile.nodeClass(),
                profile.nodePool(),
                profile.attributes().getOrDefault("nomad.version", ""),
                node.drain(),
                node.schedulingEligibility(),
                node.status(),
                node.statusDescription(),
                profile.drivers(),
                profile.hostVolumes(),
                withOs ? Map.of("os.name", profile.attributes().getOrDefault("os.name", "")) : Map.of(),
                withResources ? profile.nodeResources() : null,
                withResources ? profile.reservedResources() : null,
                node.lastDrain(),
                node.createIndex(),
                node.modifyIndex());
    }
}
