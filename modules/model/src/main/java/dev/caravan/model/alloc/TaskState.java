package dev.caravan.model.alloc;

import dev.caravan.model.codec.Vestigial;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** @param events the latest ten, oldest first */
@RecordBuilder
@Vestigial(texts = "Paused")
public record TaskState(
        Phase state,
        boolean failed,
        long restarts,
        @Nullable Instant lastRestart,
        @Nullable Instant startedAt,
        @Nullable Instant finishedAt,
        List<TaskEvent> events)
        implements TaskStateBuilder.With {
    public enum Phase {
        PENDING,
        RUNNING,
        DEAD
    }
}
