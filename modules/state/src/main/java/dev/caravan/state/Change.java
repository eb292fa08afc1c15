package dev.caravan.state;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** What one command did to one row: created it, changed it or deleted it. */
public record Change<V>(@Nullable V before, @Nullable V after) {
    /** The row as it is now or, if it was deleted, as it last was. */
    public V latest() {
        return after != null ? after : requireNonNull(before);
    }

    /** The row was neither made nor deleted. */
    boolean isUpdate() {
        return before != null && after != null;
    }
}
