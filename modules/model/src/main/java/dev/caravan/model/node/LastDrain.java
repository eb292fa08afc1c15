package dev.caravan.model.node;

import java.time.Instant;
import java.util.Map;

/** The record of a node's current or latest drain. */
public record LastDrain(
        Status status, Instant startedAt, Instant updatedAt, String accessorId, Map<String, String> meta) {
    public enum Status {
        DRAINING,
        COMPLETE,
        CANCELED
    }
}
