package dev.caravan.model.volume;

import dev.caravan.model.Id;
import org.jspecify.annotations.Nullable;

/**
 * What holds one copy of a group to the host volume that it has used, because the job calls that sticky.
 *
 * @param volumeId null for a static volume, and for one whose node is gone
 */
public record VolumeClaim(
        Id id,
        String namespace,
        String jobId,
        String taskGroupName,
        Id allocId,
        @Nullable Id volumeId,
        String volumeName,
        long createIndex,
        long modifyIndex) {}
