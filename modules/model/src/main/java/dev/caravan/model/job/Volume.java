package dev.caravan.model.job;

import dev.caravan.model.codec.Json;
import dev.caravan.model.codec.WireNames;
import dev.caravan.model.schema.Default;
import dev.caravan.model.schema.Label;
import dev.caravan.model.schema.OneOf;
import dev.caravan.model.schema.Required;
import dev.caravan.model.schema.Stage;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Storage that the group asks for and its tasks may mount.
 *
 * @param perAlloc append the allocation's index to the source, as in {@code data[0]}
 * @param sticky keep a replacement on the same dynamic host volume
 */
@RecordBuilder
public record Volume(
        @Label String name,

        @Default(value = "host", at = Stage.ADMITTED) @OneOf(Type.class)
        String type,

        @Required String source,
        boolean readOnly,
        boolean sticky,
        boolean perAlloc,
        @OneOf(AccessMode.class) String accessMode,
        @OneOf(AttachmentMode.class) String attachmentMode,
        @Nullable MountOptions mountOptions)
        implements VolumeBuilder.With {

    /** Who provides the storage. */
    public enum Type {
        HOST,
        CSI
    }

    /** Who may use the volume at once. */
    public enum AccessMode {
        SINGLE_NODE_READER_ONLY,
        SINGLE_NODE_WRITER,
        SINGLE_NODE_SINGLE_WRITER,
        SINGLE_NODE_MULTI_WRITER,
        MULTI_NODE_READER_ONLY,
        MULTI_NODE_SINGLE_WRITER,
        MULTI_NODE_MULTI_WRITER
    }

    /** How the volume appears to a task. */
    public enum AttachmentMode {
        FILE_SYSTEM,
        BLOCK_DEVICE
    }

    /** How a CSI volume's file system is mounted. */
    public record MountOptions(@Json("FSType") String fsType, List<String> mountFlags) {}

    public Type typeKind() {
        return WireNames.require(Type.class, type);
    }

    /** The name of the volume that the allocation with this index mounts. */
    public String sourceFor(int allocationIndex) {
        return perAlloc ? source + "[" + allocationIndex + "]" : source;
    }
}
