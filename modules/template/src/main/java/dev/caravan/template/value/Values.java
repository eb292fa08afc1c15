package dev.caravan.template.value;

import dev.caravan.text.Utf8;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What Go knows of a value. Once normalized, it is null, a String, Boolean, Long, Double, List, Map or object. */
public final class Values {
    private Values() {}

    public static @Nullable Object normalize(@Nullable Object value) {
        return switch (value) {
            case null -> null;
            case String _, Boolean _, Long _, Double _, List<?> _, Map<?, ?> _, TemplateObject _ -> value;
            case Float _, BigDecimal _ -> Double.valueOf(value.toString());
            case Number number -> number.longValue();
            case Collection<?> collection -> new ArrayList<@Nullable Object>(collection);
            case Optional<?> optional -> normalize(optional.orElse(null));
            case Instant instant -> Times.wrap(instant.atZone(ZoneOffset.UTC));
            case Duration duration -> Spans.wrap(duration);
            case byte[] bytes -> Utf8.decode(bytes);
            default -> value.toString();
        };
    }

    /** The value, or what it stands for. */
    public static @Nullable Object plain(@Nullable Object value) {
        Object normal = normalize(value);
        return normal instanceof TemplateObject object && object.standsFor() != null
                ? normalize(object.standsFor())
                : normal;
    }

    /** A copy of a list's elements. Nil has none, and any other value is its own only one. */
    public static List<@Nullable Object> elements(@Nullable Object value) {
        List<@Nullable Object> elements = new ArrayList<>();
        if (plain(value) instanceof List<?> list) list.forEach(element -> elements.add(normalize(element)));
        else if (value != null) elements.add(value);
        return elements;
    }

    /** A struct's fields, in order. */
    public static Map<String, @Nullable Object> fields(TemplateObject object) {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        object.fieldNames().forEach(name -> fields.put(name, normalize(object.field(name))));
        return fields;
    }

    public static boolean isTrue(@Nullable Object value) {
        return switch (plain(value)) {
            case null -> false;
            case Boolean truth -> truth;
            case Number number -> number.doubleValue() != 0;
            case String text -> !text.isEmpty() || value instanceof TemplateObject;
            case List<?> list -> !list.isEmpty();
            case Map<?, ?> map -> !map.isEmpty();
            default -> true;
        };
    }

    /** What a map gives for a key that it lacks. A caller's map is taken to hold values of one type. */
    public static @Nullable Object zeroEntry(Object map) {
        if (map instanceof TemplateObject object) return object.whenAbsent();
        if (map instanceof Dict) return null;
        Collection<?> values = ((Map<?, ?>) map).values();
        if (values.stream().allMatch(String.class::isInstance)) return "";
        return values.stream().allMatch(Number.class::isInstance) ? Long.valueOf(0) : null;
    }

    public static boolean deepEquals(@Nullable Object a, @Nullable Object b) {
        return deepEquals(plain(a), plain(b), 0, new AtomicInteger());
    }

    private static boolean deepEquals(@Nullable Object a, @Nullable Object b, int depth, AtomicInteger compared) {
        Limits.checkNesting(depth);
        Limits.checkElements(compared.incrementAndGet());
        if (a instanceof List<?> x && b instanceof List<?> y) {
            return x.size() == y.size()
                    && IntStream.range(0, x.size())
                            .allMatch(i -> deepEquals(plain(x.get(i)), plain(y.get(i)), depth + 1, compared));
        }
        if (a instanceof Map<?, ?> x && b instanceof Map<?, ?> y) {
            return x.keySet().equals(y.keySet())
                    && x.keySet().stream()
                            .allMatch(key -> deepEquals(plain(x.get(key)), plain(y.get(key)), depth + 1, compared));
        }
        if (a instanceof TemplateObject x && b instanceof TemplateObject y) {
            return Objects.equals(x.text(), y.text()) && deepEquals(fields(x), fields(y), depth + 1, compared);
        }
        return Objects.equals(a, b);
    }

    public static String typeName(@Nullable Object value) {
        return switch (normalize(value)) {
            case null -> "<nil>";
            case Boolean _ -> "bool";
            case Long _ -> "int";
            case Double _ -> "float64";
            case List<?> _ -> "[]interface {}";
            case Map<?, ?> _ -> "map[string]interface {}";
            case TemplateObject object -> object.typeName();
            default -> "string";
        };
    }
}
