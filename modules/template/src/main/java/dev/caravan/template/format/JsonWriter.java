package dev.caravan.template.format;

import dev.caravan.template.value.Dict;
import dev.caravan.template.value.Floats;
import dev.caravan.template.value.Limits;
import dev.caravan.template.value.Printer;
import dev.caravan.template.value.TemplateException;
import dev.caravan.template.value.TemplateObject;
import dev.caravan.template.value.Values;
import dev.caravan.text.Utf8;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes JSON byte for byte as Go does, since a different spelling would restart tasks. */
public final class JsonWriter {
    private final boolean pretty;
    private final String escaped;
    private final StringBuilder out = new StringBuilder();

    private JsonWriter(boolean pretty, boolean escapesHtml) {
        this.pretty = pretty;
        this.escaped = escapesHtml ? "\u2028\u2029<>&" : "\u2028\u2029";
    }

    public static String write(@Nullable Object value, boolean pretty, boolean escapesHtml) {
        JsonWriter writer = new JsonWriter(pretty, escapesHtml);
        writer.value(value, 0);
        return writer.out.toString();
    }

    private void value(@Nullable Object value, int depth) {
        Limits.checkNesting(depth);
        Object plain = Values.plain(value);
        switch (plain) {
            case null -> out.append("null");
            case String text -> quote(text);
            case Double number -> out.append(number(number));
            case List<?> list -> members("[]", list, depth, element -> value(element, depth + 1));
            case Map<?, ?> map -> object(Dict.of(map), depth);
            case TemplateObject object -> object(Values.fields(object), depth);
            default -> out.append(plain);
        }
        Limits.checkText(out.length());
    }

    private void object(Map<String, @Nullable Object> entries, int depth) {
        members("{}", entries.keySet(), depth, key -> {
            quote(key);
            out.append(pretty ? ": " : ":");
            value(entries.get(key), depth + 1);
        });
    }

    private <T extends @Nullable Object> void members(
            String brackets, Collection<T> members, int depth, Consumer<T> writer) {
        out.append(brackets.charAt(0));
        String separator = "";
        for (T member : members) {
            out.append(separator);
            if (pretty) out.append('\n').repeat("  ", depth + 1);
            writer.accept(member);
            separator = ",";
        }
        if (pretty && !members.isEmpty()) out.append('\n').repeat("  ", depth);
        out.append(brackets.charAt(1));
    }

    private static String number(double number) {
        if (!Double.isFinite(number)) throw new TemplateException("JSON has no " + Printer.text(number));
        boolean extreme = number != 0 && (Math.abs(number) < 1e-6 || Math.abs(number) >= 1e21);
        return Floats.format(number, extreme ? 'e' : 'f', -1).replace("e-0", "e-");
    }

    private void quote(String text) {
        out.append('"');
        text.codePoints().forEach(c -> {
            int named = "\"\\\n\r\t\b\f".indexOf(c);
            if (named >= 0) out.append('\\').append("\"\\nrtbf".charAt(named));
            else if (Utf8.isStrayByte(c)) out.append("\\ufffd");
            else if (c < ' ' || escaped.indexOf(c) >= 0)
                out.append("\\u").append(HexFormat.of().toHexDigits((char) c));
            else out.appendCodePoint(c);
            Limits.checkText(out.length());
        });
        out.append('"');
    }
}
