package dev.caravan.node.fingerprint;

import dev.caravan.model.codec.Json;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A node's metadata, as the API shows it.
 *
 * @param meta what holds: the dynamic entries over the static ones
 * @param dynamic set through the API; a null value hides a static entry
 */
public record NodeMetadata(
        Map<String, String> meta,
        Map<String, @Nullable String> dynamic,
        @Json("Static") Map<String, String> configured) {}
