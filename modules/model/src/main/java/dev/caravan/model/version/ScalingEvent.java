package dev.caravan.model.version;

import dev.caravan.model.Id;
import dev.caravan.model.codec.UnixNanos;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A change of a group's count or, with a null count, an autoscaler's note. */
@RecordBuilder
public record ScalingEvent(
        @Nullable Integer count,
        int previousCount,
        boolean error,
        String message,
        Map<String, Object> meta,
        @Nullable Id evalId,
        @UnixNanos Instant time,
        long createIndex)
        implements ScalingEventBuilder.With {}
