package dev.caravan.model.alloc;

import dev.caravan.model.codec.Computed;
import java.time.Instant;

/** A turn in an allocation's status that came of its node's falling silent, or coming back. */
public record StatusChange(ClientStatus value, Instant time) {
    /** Nomad numbers the fields whose changes it records, and has only this one. */
    @Computed
    public int field() {
        return 0;
    }
}
