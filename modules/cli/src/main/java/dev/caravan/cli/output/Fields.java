package dev.caravan.cli.output;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Lines of "Key = value", with the signs aligned. */
public final class Fields {
    private final Map<String, String> values = new LinkedHashMap<>();

    public static Fields of(Map<String, ? extends @Nullable Object> entries) {
        Fields fields = new Fields();
        for (String key : new TreeSet<>(entries.keySet())) fields.add(key, entries.get(key));
        return fields;
    }

    public Fields add(String key, @Nullable Object value) {
        values.put(Text.cell(key), Text.cell(value));
        return this;
    }

    public Fields addIf(boolean wanted, String key, @Nullable Object value) {
        return wanted ? add(key, value) : this;
    }

    /** The lines, or this message if there are none. */
    public String orElse(String message) {
        return values.isEmpty() ? message : toString();
    }

    @Override
    public String toString() {
        int width = 0;
        for (String key : values.keySet()) width = Math.max(width, Text.width(key));
        StringJoiner lines = new StringJoiner("\n");
        for (var entry : values.entrySet()) lines.add(Text.pad(entry.getKey(), width) + " = " + entry.getValue());
        return lines.toString();
    }
}
