package dev.caravan.cli.output;

import dev.caravan.model.codec.JsonField;
import dev.caravan.model.codec.RecordShape;
import dev.caravan.model.codec.ValueType;
import dev.caravan.template.Template;
import dev.caravan.template.value.TemplateException;
import dev.caravan.template.value.TemplateObject;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Shows the API's JSON to a Go template as typed data. The model's records tell a struct, on which a misspelt field is
 * an error, from a map, and a time from a string. Fields that the record does not know stay as they are.
 */
public final class TemplateData {
    private TemplateData() {}

    /** @param type the record that the tree stands for, or that its elements do if it is a list */
    public static byte[] render(String template, @Nullable Object tree, Class<?> type) {
        ValueType whole = tree instanceof List ? ValueType.listOf(type) : ValueType.of(type);
        try {
            return Template.builder().name("format").parse(template).renderBytes(typed(tree, whole));
        } catch (TemplateException e) {
            throw new CommandException("Error formatting the data: " + e.getMessage(), e);
        }
    }

    private static @Nullable Object typed(@Nullable Object tree, ValueType type) {
        if (tree == null) return type.kind() == ValueType.Kind.ID ? "" : type.absent();
        return switch (type.kind()) {
            case RECORD -> tree instanceof Map<?, ?> fields ? new RecordObject(fields, type.javaType()) : tree;
            case MAP -> tree instanceof Map<?, ?> entries ? typedEntries(entries, type.element()) : tree;
            case LIST, SET -> tree instanceof List<?> elements ? typedElements(elements, type.element()) : tree;
            case INSTANT -> tree instanceof String time ? Instant.parse(time) : tree;
            case DURATION -> tree instanceof Long nanos ? Duration.ofNanos(nanos) : tree;
            default -> tree;
        };
    }

    private static Object typedEntries(Map<?, ?> entries, ValueType type) {
        Map<String, @Nullable Object> typed = new TreeMap<>();
        for (var entry : entries.entrySet()) typed.put(String.valueOf(entry.getKey()), typed(entry.getValue(), type));
        return typed;
    }

    private static Object typedElements(List<?> elements, ValueType type) {
        List<@Nullable Object> typed = new ArrayList<>();
        for (Object element : elements) typed.add(typed(element, type));
        return typed;
    }

    private record RecordObject(Map<?, ?> fields, Class<?> type) implements TemplateObject {
        @Override
        public List<String> fieldNames() {
            Set<String> names = new LinkedHashSet<>();
            for (JsonField field : RecordShape.of(type).fields()) names.add(field.name());
            for (Object name : fields.keySet()) names.add(String.valueOf(name));
            return List.copyOf(names);
        }

        @Override
        public @Nullable Object field(String name) {
            JsonField known = RecordShape.of(type).field(name);
            return known == null ? fields.get(name) : typed(fields.get(name), known.type());
        }

        @Override
        public String typeName() {
            return type.getSimpleName();
        }
    }
}
