package dev.caravan.model.version;

import dev.caravan.model.codec.UnixNanos;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A name for a version, which keeps it in the job's history. */
public record VersionTag(
        String name,
        String description,
        @UnixNanos @Nullable Instant taggedTime) {}
