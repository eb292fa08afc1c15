package dev.caravan.template.value;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The arguments of a call. The typed accessors throw {@link TemplateException} for a value of another type. */
public record Arguments(List<@Nullable Object> all) {
    public int size() {
        return all.size();
    }

    public @Nullable Object get(int index) {
        return all.get(index);
    }

    /** The argument, or what it {@linkplain TemplateObject#standsFor stands for}. */
    public @Nullable Object plain(int index) {
        return Values.plain(all.get(index));
    }

    public List<@Nullable Object> from(int index) {
        return all.subList(index, all.size());
    }

    public String string(int index) {
        if (plain(index) instanceof String text) return text;
        throw mismatch(index, "a string");
    }

    public long integer(int index) {
        Object value = plain(index);
        if (value instanceof Long number) return number;
        if (value instanceof Double number && number == Math.rint(number)) return number.longValue();
        throw mismatch(index, "an integer");
    }

    /** An integer that counts or indexes, and so can be cut down to an int. */
    public int count(int index) {
        return Math.clamp(integer(index), Integer.MIN_VALUE + 1, Integer.MAX_VALUE);
    }

    public Number number(int index) {
        if (plain(index) instanceof Number number) return number;
        throw mismatch(index, "a number");
    }

    /** A copy of a list. Nil counts as empty. */
    public List<@Nullable Object> list(int index) {
        Object value = plain(index);
        if (value == null || value instanceof List) return Values.elements(value);
        throw mismatch(index, "a list");
    }

    /** A map that may be changed: the argument itself if the template made it, and otherwise a copy. */
    public Dict dict(int index) {
        Object value = plain(index);
        if (value == null) return new Dict();
        if (value instanceof Map<?, ?> map) return Dict.of(map);
        throw mismatch(index, "a map");
    }

    public TemplateException mismatch(int index, String wanted) {
        return new TemplateException(
                "argument " + (index + 1) + " must be " + wanted + ", not " + Values.typeName(get(index)));
    }
}
