package dev.caravan.node.volume;

import dev.caravan.model.codec.Json;
import dev.caravan.model.volume.DynamicVolume;
import java.io.IOException;

/** Makes and removes the folders of host volumes. Both are safe to repeat. */
interface VolumePlugin {
    record Made(@Json("path") String path, @Json("bytes") long bytes) {}

    String version();

    Made create(DynamicVolume volume) throws IOException, InterruptedException;

    void delete(DynamicVolume volume) throws IOException, InterruptedException;
}
