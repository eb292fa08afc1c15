package dev.caravan.model.diff;

import dev.caravan.model.codec.Json;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What happened to a field or a block. */
public enum Change {
    @Json("None")
    NONE,
    @Json("Added")
    ADDED,
    @Json("Deleted")
    DELETED,
    @Json("Edited")
    EDITED;

    static Change between(@Nullable Object before, @Nullable Object after) {
        if (Objects.equals(before, after)) {
            return NONE;
        }
        return before == null ? ADDED : after == null ? DELETED : EDITED;
    }
}
