package dev.caravan.model.variable;

import dev.caravan.model.codec.OmitEmpty;
import dev.caravan.model.codec.UnixNanos;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** All of a variable but its items. */
@RecordBuilder
public record VariableMetadata(
        String namespace,
        String path,
        @OmitEmpty @Nullable VariableLock lock,
        long createIndex,
        @UnixNanos @Nullable Instant createTime,
        long modifyIndex,
        @UnixNanos @Nullable Instant modifyTime)
        implements VariableMetadataBuilder.With {

    public VariableKey key() {
        return new VariableKey(namespace, path);
    }
}
