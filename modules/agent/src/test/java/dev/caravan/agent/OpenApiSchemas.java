package dev.caravan.agent;

import dev.caravan.model.codec.AsText;
import dev.caravan.model.codec.Inline;
import dev.caravan.model.codec.JsonField;
import dev.caravan.model.codec.RecordShape;
import dev.caravan.model.codec.ValueType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** JSON schemas of the model's records, from the shapes that encode them. */
final class OpenApiSchemas {
    private static final List<String> PACKAGES = List.of(
            "view",
            "acl",
            "job",
            "node",
            "eval",
            "deployment",
            "namespace",
            "quota",
            "service",
            "variable",
            "version",
            "volume",
            "metrics",
            "cluster");

    private final Map<String, Object> byName = new TreeMap<>();
    private final Map<Class<?>, String> names = new HashMap<>();

    Map<String, Object> all() {
        return byName;
    }

    /** @param type such as "JobBodies.Register" or "[JobStub]" */
    Object of(String type) {
        if (type.startsWith("[")) return Map.of("type", "array", "items", of(type.substring(1, type.length() - 1)));
        return reference(recordNamed(type));
    }

    static Class<?> recordNamed(String type) {
        for (String each : PACKAGES) {
            try {
                return Class.forName("dev.caravan.model." + each + "." + type.replace('.', '$'));
            } catch (ClassNotFoundException _) {
                // It may be in the next.
            }
        }
        throw new IllegalArgumentException("the model has no record " + type);
    }

    private Object reference(Class<?> record) {
        if (!names.containsKey(record)) {
            String name = record.getName()
                    .substring(record.getPackageName().length() + 1)
                    .replace('$', '.');
            if (names.containsValue(name)) throw new IllegalStateException("two records are called " + name);
            names.put(record, name);
            RecordShape shape = RecordShape.of(record);
            Map<String, Object> properties = new TreeMap<>();
            for (JsonField field : shape.fields()) properties.put(field.name(), of(shape, field));
            byName.put(name, Map.of("type", "object", "properties", properties));
        }
        return Map.of("$ref", "#/components/schemas/" + names.get(record));
    }

    private Object of(RecordShape shape, JsonField field) {
        if (field.isUnixNanos())
            return Map.of("type", "integer", "format", "int64", "description", "Nanoseconds since 1970");
        if (isText(shape, field.name())) return Map.of("type", "string", "description", "A duration, such as 1m30s");
        return of(field.type());
    }

    private static boolean isText(RecordShape shape, String field) {
        return shape.components().stream()
                .anyMatch(component -> component.has(Inline.class)
                        ? isText(RecordShape.of(component.type().javaType()), field)
                        : component.jsonName().equals(field) && component.has(AsText.class));
    }

    private Object of(ValueType type) {
        return switch (type.kind()) {
            case BOOLEAN -> Map.of("type", "boolean");
            case BYTE, SHORT, INT -> Map.of("type", "integer");
            case LONG -> Map.of("type", "integer", "format", "int64");
            case FLOAT, DOUBLE -> Map.of("type", "number");
            case STRING, ID, ENUM -> Map.of("type", "string");
            case DURATION -> Map.of("type", "integer", "format", "int64", "description", "Nanoseconds");
            case INSTANT -> Map.of("type", "string", "format", "date-time");
            case BYTES -> Map.of("type", "string", "format", "byte");
            case LIST, SET -> Map.of("type", "array", "items", of(type.element()));
            case MAP -> Map.of("type", "object", "additionalProperties", of(type.element()));
            case RECORD -> reference(type.javaType());
            case SEALED, TREE -> Map.of();
        };
    }
}
