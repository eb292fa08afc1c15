package dev.caravan.integrations.consul;

import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Builds a JSON object that leaves out what is empty, zero or false, since Consul refuses a field that is newer than it is. */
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

    public Map<String, Object> toMap() {
        return Collections.unmodifiableMap(new TreeMap<>(members));
    }
}
