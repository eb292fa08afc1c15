package dev.caravan.filter;

import org.jspecify.annotations.Nullable;

/** Shows the caller's values to a filter, one level at a time, so that only what it selects is looked at. */
@FunctionalInterface
public interface View {
    /**
     * The value as a String, Number, Boolean, Collection, Map (with keys that are strings) or {@link Struct}. Its
     * members may be anything, and come back here when they are selected.
     */
    Object of(Object value);

    /** A value with a fixed set of fields. Selecting another is an error, whereas a map may lack any key. */
    interface Struct {
        boolean has(String field);

        /** Null counts as empty, zero and false, and has no members. */
        @Nullable
        Object get(String field);
    }
}
