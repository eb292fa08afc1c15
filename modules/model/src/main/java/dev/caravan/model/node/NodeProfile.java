package dev.caravan.model.node;

import dev.caravan.model.Bytes;
import dev.caravan.model.Id;
import dev.caravan.model.codec.Internal;
import dev.caravan.model.codec.Json;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a node says about itself: its configuration and its fingerprint. The servers add the rest of a {@link Node}.
 *
 * @param secretDigest set by the server, from the secret that the node registers with
 */
@RecordBuilder
public record NodeProfile(
        Id id,
        String name,
        String datacenter,
        String nodeClass,
        String nodePool,
        String httpAddr,
        boolean tlsEnabled,
        Map<String, String> attributes,
        Map<String, String> meta,
        Map<String, DriverInfo> drivers,
        NodeResources nodeResources,
        ReservedResources reservedResources,
        Map<String, HostNetwork> hostNetworks,
        Map<String, HostVolume> hostVolumes,
        int nodeMaxAllocs,
        @Internal @Nullable Bytes secretDigest)
        implements NodeProfileBuilder.With {

    /** A named set of the machine's addresses, as configured. */
    public record HostNetwork(
            String name,
            @Json("CIDR") String cidr,
            @Json("Interface") String device,
            String reservedPorts) {}

    /**
     * A folder of the machine that groups may mount.
     *
     * @param id set for a dynamic volume
     */
    public record HostVolume(
            String name,
            String path,
            boolean readOnly,
            @Nullable Id id) {
        public HostVolume(String name, String path, boolean readOnly) {
            this(name, path, readOnly, null);
        }
    }

    /** The CPU that allocations may use. */
    public long usableCpuMhz() {
        return nodeResources.cpu().cpuShares() - reservedResources.cpu().cpuShares();
    }

    public long usableMemoryMb() {
        return nodeResources.memory().memoryMb() - reservedResources.memory().memoryMb();
    }

    public long usableDiskMb() {
        return nodeResources.disk().diskMb() - reservedResources.disk().diskMb();
    }

    /**
     * The value of a reference such as {@code node.datacenter}, {@code attr.kernel.name} or {@code meta.rack}, or null
     * if this node has none.
     */
    public @Nullable String resolve(String reference) {
        if (reference.startsWith("attr.")) return attributes.get(reference.substring("attr.".length()));
        if (reference.startsWith("meta.")) return meta.get(reference.substring("meta.".length()));
        return switch (reference) {
            case "node.unique.id" -> id.toString();
            case "node.unique.name" -> name;
            case "node.datacenter" -> datacenter;
            case "node.class" -> nodeClass;
            case "node.pool" -> nodePool;
            default -> null;
        };
    }
}
