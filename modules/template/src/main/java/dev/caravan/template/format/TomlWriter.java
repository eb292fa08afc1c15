package dev.caravan.template.format;

import static java.util.stream.Collectors.joining;

import dev.caravan.template.value.Dict;
import dev.caravan.template.value.Floats;
import dev.caravan.template.value.Limits;
import dev.caravan.template.value.TemplateException;
import dev.caravan.template.value.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes TOML in the style of Go's library: a table's plain values first, then its tables, indented. */
public final class TomlWriter {
    private final StringBuilder out = new StringBuilder();

    private TomlWriter() {}

    public static String write(Dict table) {
        TomlWriter writer = new TomlWriter();
        writer.table(table, "", 0);
        return writer.out.toString().strip();
    }

    private void table(Dict table, String prefix, int depth) {
        Limits.checkNesting(depth);
        table.forEach((key, value) -> {
            if (value != null && tables(value).isEmpty()) line(depth, key(key) + " = " + inline(value, depth));
        });
        table.forEach((key, value) -> {
            String path = prefix + key(key);
            boolean many = Values.plain(value) instanceof List;
            for (Dict inner : tables(value)) {
                if (depth == 0 || many) out.append('\n');
                line(depth, many ? "[[" + path + "]]" : "[" + path + "]");
                table(inner, path + ".", depth + 1);
            }
        });
    }

    /** The value as one table, or as a list of nothing but tables. */
    private static List<Dict> tables(@Nullable Object value) {
        List<Dict> tables = new ArrayList<>();
        for (Object element : Values.elements(value)) {
            if (!(Values.plain(element) instanceof Map<?, ?> map)) return List.of();
            tables.add(Dict.of(map));
        }
        return tables;
    }

    private static String inline(@Nullable Object value, int depth) {
        Limits.checkNesting(depth);
        String text = switch (Values.plain(value)) {
            case null -> throw new TemplateException("TOML has no nil");
            case Double number -> Floats.format(number, 'f', -1) + (number == Math.rint(number) ? ".0" : "");
            case List<?> list ->
                list.stream().map(element -> inline(element, depth + 1)).collect(joining(", ", "[", "]"));
            case Map<?, ?> map ->
                Dict.of(map).keySet().stream()
                        .map(key -> key(key) + " = " + inline(map.get(key), depth + 1))
                        .collect(joining(", ", "{", "}"));
            default -> JsonWriter.write(value, false, false);
        };
        Limits.checkText(text.length());
        return text;
    }

    private static String key(String key) {
        return key.matches("[\\w-]+") ? key : JsonWriter.write(key, false, false);
    }

    private void line(int depth, String text) {
        Limits.checkText(out.repeat("  ", depth).append(text).append('\n').length());
    }
}
