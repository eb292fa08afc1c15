package dev.caravan.template.function;

import static dev.caravan.template.value.TemplateFunction.atLeast;
import static dev.caravan.template.value.TemplateFunction.between;
import static dev.caravan.template.value.TemplateFunction.of;
import static java.util.stream.Collectors.joining;

import dev.caravan.template.value.Arguments;
import dev.caravan.template.value.Limits;
import dev.caravan.template.value.Printer;
import dev.caravan.template.value.Printf;
import dev.caravan.template.value.Strings;
import dev.caravan.template.value.TemplateException;
import dev.caravan.template.value.TemplateFunction;
import dev.caravan.template.value.TemplateObject;
import dev.caravan.template.value.Values;
import dev.caravan.text.Utf8;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The functions that every Go template has. */
public final class Builtins {
    private Builtins() {}

    public static @Nullable TemplateFunction find(String name) {
        return switch (name) {
            case "not" -> of(1, a -> !Values.isTrue(a.get(0)));
            case "len" -> of(1, a -> length(a.plain(0)));
            case "index" -> atLeast(1, Builtins::index);
            case "slice" -> between(1, 4, Builtins::slice);
            case "call" ->
                atLeast(1, a -> {
                    throw a.mismatch(0, "a function");
                });
            case "print" -> a -> Printer.print(a.all());
            case "println" -> a -> a.all().stream().map(Printer::text).collect(joining(" ", "", "\n"));
            case "printf" -> atLeast(1, a -> Printf.format(a.string(0), a.from(1)));
            case "html" -> a -> escape(Printer.print(a.all()), Builtins::html);
            case "js" -> a -> escape(Printer.print(a.all()), Builtins::javaScript);
            case "urlquery" -> a -> Strings.urlEscape(Printer.print(a.all()));
            case "eq" ->
                atLeast(2, a -> a.from(1).stream().anyMatch(other -> isEqual(a.plain(0), Values.plain(other))));
            case "ne" -> of(2, a -> !isEqual(a.plain(0), a.plain(1)));
            case "lt" -> of(2, a -> compare(a.plain(0), a.plain(1)) < 0);
            case "le" -> of(2, a -> compare(a.plain(0), a.plain(1)) <= 0);
            case "gt" -> of(2, a -> compare(a.plain(0), a.plain(1)) > 0);
            case "ge" -> of(2, a -> compare(a.plain(0), a.plain(1)) >= 0);
            default -> null;
        };
    }

    /** One step of {@code index}. A map gives its zero value for a key that it lacks. */
    public static @Nullable Object index(@Nullable Object collection, @Nullable Object key) {
        Object plain = Values.plain(collection);
        if (collection != null && plain instanceof Map<?, ?> map && Values.plain(key) instanceof String name) {
            return Values.normalize(map.containsKey(name) ? map.get(name) : Values.zeroEntry(collection));
        }
        if (!(key instanceof Long position) || !(plain instanceof List || plain instanceof String)) {
            throw new TemplateException(
                    "cannot index " + Values.typeName(collection) + " with " + Values.typeName(key));
        }
        if (position < 0 || position >= length(plain)) throw new TemplateException("index out of range: " + position);
        if (plain instanceof List<?> list) return Values.normalize(list.get(position.intValue()));
        return Byte.toUnsignedLong(Utf8.encode((String) plain)[position.intValue()]);
    }

    private static @Nullable Object index(Arguments arguments) {
        Object value = arguments.get(0);
        for (Object key : arguments.from(1)) value = index(value, key);
        return value;
    }

    private static int length(@Nullable Object value) {
        return switch (value) {
            case null -> 0;
            case String text -> Utf8.encode(text).length;
            case List<?> list -> list.size();
            case Map<?, ?> map -> map.size();
            default -> throw new TemplateException(Values.typeName(value) + " has no length");
        };
    }

    public static Object slice(Arguments arguments) {
        int length = length(arguments.plain(0));
        int from = arguments.size() > 1 ? arguments.count(1) : 0;
        int to = arguments.size() > 2 ? arguments.count(2) : length;
        if (arguments.plain(0) instanceof String text) return Strings.slice(text, from, to);
        if (from < 0 || from > to || to > length) {
            throw new TemplateException("slice " + from + ":" + to + " is out of range for length " + length);
        }
        return arguments.list(0).subList(from, to);
    }

    private static boolean isEqual(@Nullable Object a, @Nullable Object b) {
        if (a == null || b == null) return a == null && b == null;
        if (a instanceof Boolean && b instanceof Boolean) return a.equals(b);
        if (a instanceof TemplateObject && b instanceof TemplateObject) return Values.deepEquals(a, b);
        return (a instanceof String && b instanceof String) ? a.equals(b) : compare(a, b) == 0;
    }

    private static int compare(@Nullable Object a, @Nullable Object b) {
        if (a instanceof Long x && b instanceof Long y) return x.compareTo(y);
        if (a instanceof Double x && b instanceof Double y) return Double.compare(x + 0.0, y + 0.0);
        if (a instanceof String x && b instanceof String y)
            return Arrays.compareUnsigned(Utf8.encode(x), Utf8.encode(y));
        throw new TemplateException(
                "incompatible types for comparison: " + Values.typeName(a) + " and " + Values.typeName(b));
    }

    private static String escape(String text, IntFunction<String> escaper) {
        StringBuilder out = new StringBuilder();
        text.codePoints()
                .forEach(c -> Limits.checkText(out.append(escaper.apply(c)).length()));
        return out.toString();
    }

    private static String html(int c) {
        return switch (c) {
            case '<' -> "&lt;";
            case '>' -> "&gt;";
            case '&' -> "&amp;";
            case '"', '\'' -> "&#" + c + ";";
            case 0 -> "\uFFFD";
            default -> Character.toString(c);
        };
    }

    private static String javaScript(int c) {
        if (c == '\\' || c == '\'' || c == '"') return "\\" + Character.toString(c);
        return "<>&=".indexOf(c) >= 0 || !Strings.isPrintable(c) ? "\\u%04X".formatted(c) : Character.toString(c);
    }
}
