package dev.caravan.template.function;

import dev.caravan.template.value.Dict;
import dev.caravan.template.value.Floats;
import dev.caravan.template.value.Printer;
import dev.caravan.template.value.Struct;
import dev.caravan.template.value.TemplateException;
import dev.caravan.template.value.TemplateObject;
import dev.caravan.template.value.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The helpers of consul-template that regroup key pairs and service instances. */
final class Groupings {
    private Groupings() {}

    /** By the first part of each key, which the pairs lose. Those with only one part are left out. */
    static Map<String, List<Object>> byKey(List<@Nullable Object> pairs) {
        var groups = new TreeMap<String, List<Object>>();
        for (Object pair : pairs) {
            TemplateObject object = having(pair, "Key");
            String[] parts = Printer.text(object.field("Key")).split("/", 2);
            if (parts.length < 2 || parts[1].isEmpty()) continue;
            Struct.Builder copy = Struct.builder(object.typeName());
            object.fieldNames().forEach(name -> copy.field(name, name.equals("Key") ? parts[1] : object.field(name)));
            groups.computeIfAbsent(parts[0], _ -> new ArrayList<>()).add(copy.build());
        }
        return groups;
    }

    /** @param keys with commas between them; one that ends in {@code |int} is padded, so that it sorts as a number */
    static Map<String, List<Object>> byMeta(String keys, List<@Nullable Object> services) {
        var groups = new TreeMap<String, List<Object>>();
        for (Object service : services) {
            TemplateObject object = having(service, "ServiceMeta");
            Map<?, ?> meta = Values.plain(object.field("ServiceMeta")) instanceof Map<?, ?> map ? map : Map.of();
            String group = Stream.of(keys.split(",", -1))
                    .map(key -> label(key.strip(), meta))
                    .collect(Collectors.joining("_"));
            groups.computeIfAbsent(group, _ -> new ArrayList<>()).add(object);
        }
        return groups;
    }

    static Dict valuesByKey(List<@Nullable Object> pairs) {
        var flat = new Dict();
        for (Object pair : pairs)
            flat.put(
                    Printer.text(having(pair, "Key").field("Key")),
                    having(pair, "Value").field("Value"));
        return flat;
    }

    private static String label(String key, Map<?, ?> meta) {
        String name = key.replaceFirst("\\|int$", "");
        String value = Objects.toString(meta.get(name), "");
        if (name.equals(key)) return value.isEmpty() ? "_no_" + name + "_" : value;
        long number = value.isEmpty()
                ? 0
                : Floats.parseInteger(value)
                        .orElseThrow(() -> new TemplateException("the meta value \"" + value + "\" is not a number"));
        return String.format(Locale.ROOT, "%05d", number);
    }

    private static TemplateObject having(@Nullable Object element, String field) {
        if (element instanceof TemplateObject object && object.fieldNames().contains(field)) return object;
        throw new TemplateException(
                "a list of things with a " + field + " is required, not of " + Values.typeName(element));
    }
}
