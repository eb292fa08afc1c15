package dev.caravan.drivers.docker;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;

/** A JSON object for the engine. Empty values are left out, so that the engine's or the image's defaults apply. */
final class Fields {
    private final Map<String, Object> values = new LinkedHashMap<>();

    Fields put(String name, Object value) {
        Object plain = value instanceof Fields nested ? nested.values : value;
        boolean empty = switch (plain) {
            case String text -> text.isEmpty();
            case Boolean flag -> !flag;
            case Number number -> number.longValue() == 0;
            case Collection<?> items -> items.isEmpty();
            case Map<?, ?> map -> map.isEmpty();
            default -> false;
        };
        if (!empty) values.put(name, plain);
        return this;
    }

    /** For a value whose emptiness means something. */
    Fields force(String name, Object value) {
        values.put(name, value);
        return this;
    }

    Fields putAll(Fields other) {
        values.putAll(other.values);
        return this;
    }

    Map<String, Object> toMap() {
        return values;
    }
}
