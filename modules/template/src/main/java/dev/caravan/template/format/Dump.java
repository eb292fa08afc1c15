package dev.caravan.template.format;

import dev.caravan.template.value.Dict;
import dev.caravan.template.value.Limits;
import dev.caravan.template.value.Printer;
import dev.caravan.template.value.Strings;
import dev.caravan.template.value.TemplateObject;
import dev.caravan.template.value.Values;
import dev.caravan.text.Utf8;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Shows values with their types and lengths, for debugging a template. */
public final class Dump {
    private final StringBuilder out = new StringBuilder();

    private Dump() {}

    public static String of(List<@Nullable Object> values) {
        Dump dump = new Dump();
        for (Object value : values) {
            dump.write(value, 0);
            dump.out.append('\n');
        }
        return dump.out.toString();
    }

    private void write(@Nullable Object value, int depth) {
        Limits.checkNesting(depth);
        Limits.checkText(out.length());
        out.append('(')
                .append(value == null ? "interface {}" : Values.typeName(value))
                .append(") ");
        switch (Values.plain(value)) {
            case String text ->
                out.append(length(Utf8.encode(text).length, "")).append(Strings.quote(text, '"', false));
            case List<?> list -> {
                out.append(length(list.size(), " cap=" + list.size()));
                members(list, depth, element -> write(element, depth + 1));
            }
            case Map<?, ?> map -> {
                out.append(length(map.size(), ""));
                members(Dict.of(map).keySet(), depth, key -> {
                    write(key, depth + 1);
                    out.append(": ");
                    write(map.get(key), depth + 1);
                });
            }
            case TemplateObject object ->
                members(object.fieldNames(), depth, name -> {
                    out.append(name).append(": ");
                    write(object.field(name), depth + 1);
                });
            case null, default -> out.append(Printer.text(value));
        }
    }

    private <T extends @Nullable Object> void members(Collection<T> members, int depth, Consumer<T> writer) {
        String separator = "\n";
        out.append('{');
        for (T member : members) {
            out.append(separator).repeat(' ', depth + 1);
            writer.accept(member);
            separator = ",\n";
        }
        out.append('\n').repeat(' ', depth).append('}');
    }

    private static String length(int length, String more) {
        return length == 0 ? "" : "(len=" + length + more + ") ";
    }
}
