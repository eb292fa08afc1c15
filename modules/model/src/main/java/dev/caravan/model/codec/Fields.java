package dev.caravan.model.codec;

import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Builds a JSON object for another program. It leaves out what is empty, zero or false, so that the program's defaults
 * apply, and an older version meets no field that it would refuse.
 */
public final class Fields {
    private final Map<String, Object> members = new TreeMap<>();

    public Fields put(String name, @Nullable Object value) {
        Object plain = value instanceof Fields inner ? inner.toMap() : value;
        boolean empty = switch (plain) {
            case null -> true;
            case String text -> text.isEmpty();
            case Boolean flag -> !flag;
            case Number number -> number.longValue() == 0;
            case Collection<?> list -> list.isEmpty();
            case Map<?, ?> map -> map.isEmpty();
            default -> false;
        };
        if (plain != null && !empty) members.put(name, plain);
        return this;
    }

    /** For a value whose emptiness means something. */
    public Fields force(String name, Object value) {
        members.put(name, value);
        return this;
    }

    public Fields putAll(Fields other) {
        members.putAll(other.members);
        return this;
    }

    public Map<String, Object> toMap() {
        return Collections.unmodifiableMap(new TreeMap<>(members));
    }
}
