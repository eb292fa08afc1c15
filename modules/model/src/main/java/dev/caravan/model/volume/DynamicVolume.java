package dev.caravan.model.volume;

import static java.util.Objects.requireNonNull;

import dev.caravan.model.Id;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.codec.UnixNanos;
import dev.caravan.model.codec.WireNames;
import dev.caravan.model.job.Constraint;
import dev.caravan.model.job.Volume;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A folder on one node that groups can mount by its name.
 *
 * @param id null in a request for a new one
 * @param pluginId what makes and removes the folder; empty for one that was only registered
 * @param nodeId in a request, null lets the servers choose
 */
@RecordBuilder
public record DynamicVolume(
        @Nullable Id id,
        String namespace,
        String name,
        String pluginId,
        String nodePool,
        @Nullable Id nodeId,
        List<Constraint> constraints,
        long requestedCapacityMinBytes,
        long requestedCapacityMaxBytes,
        long capacityBytes,
        List<Capability> requestedCapabilities,
        Map<String, String> parameters,
        String hostPath,
        long createIndex,
        @UnixNanos @Nullable Instant createTime,
        long modifyIndex,
        @UnixNanos @Nullable Instant modifyTime)
        implements DynamicVolumeBuilder.With {

    public static final String BUILT_IN_PLUGIN = "mkdir";

    /** One way in which groups may use it. */
    public record Capability(String accessMode, String attachmentMode) {
        public static final Capability DEFAULT = new Capability("single-node-writer", "file-system");

        /** What a group's volume block asks for. */
        public static Capability of(Volume volume) {
            return new Capability(volume.accessMode(), volume.attachmentMode()).withDefaults();
        }

        public Capability withDefaults() {
            return new Capability(
                    accessMode.isEmpty() ? DEFAULT.accessMode : accessMode,
                    attachmentMode.isEmpty() ? DEFAULT.attachmentMode : attachmentMode);
        }

        public boolean isKnown() {
            return accessMode.matches("single-node-(reader-only|writer|single-writer|multi-writer)")
                    && WireNames.parse(Volume.AttachmentMode.class, attachmentMode)
                            .isPresent();
        }
    }

    /** The attribute by which a node says that it has a plugin. */
    public static String attributeOf(String pluginId) {
        return "plugins.host_volume." + pluginId + ".version";
    }

    public Id key() {
        return requireNonNull(id);
    }

    public Id home() {
        return requireNonNull(nodeId);
    }

    public boolean isMountedBy(Allocation allocation) {
        return allocation.nodeId().equals(nodeId)
                && !allocation.clientStatus().hasEnded()
                && allocation.group().volumes().values().stream()
                        .anyMatch(volume -> volume.sourceFor(allocation.index()).equals(name));
    }
}
