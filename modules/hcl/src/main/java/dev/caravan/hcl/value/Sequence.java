package dev.caravan.hcl.value;

import java.math.BigDecimal;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A tuple, whose elements may differ in type; a list; or a set, which is sorted and has no duplicates. */
public final class Sequence implements Value {
    public enum Kind {
        TUPLE,
        LIST,
        SET
    }

    private final Kind kind;
    private final List<Value> elements;
    private final Extent extent;

    private Sequence(Kind kind, Collection<Value> elements) {
        this.kind = kind;
        this.elements = List.copyOf(elements);
        this.extent = Extent.of(this.elements, 0);
    }

    public static Sequence tuple(List<Value> elements) {
        return new Sequence(Kind.TUPLE, elements);
    }

    /** The elements must already be of one type. */
    public static Sequence list(List<Value> elements) {
        return new Sequence(Kind.LIST, elements);
    }

    /** The elements must already be of one type. */
    public static Sequence set(Collection<Value> elements) {
        Set<Value> sorted = new TreeSet<>(Sequence::compare);
        sorted.addAll(elements);
        return new Sequence(Kind.SET, sorted);
    }

    public static Sequence ofStrings(Stream<String> strings) {
        return list(strings.map(Value::of).toList());
    }

    public Kind kind() {
        return kind;
    }

    public List<Value> elements() {
        return elements;
    }

    @Override
    public long weight() {
        return extent.weight();
    }

    @Override
    public int depth() {
        return extent.depth();
    }

    private static int compare(Value a, Value b) {
        if (a.isNull() || b.isNull()) return Boolean.compare(a.isNull(), b.isNull());
        if (a instanceof Num(BigDecimal x) && b instanceof Num(BigDecimal y)) return x.compareTo(y);
        if (a instanceof Str(String x) && b instanceof Str(String y)) return Texts.compare(x, y);
        return Texts.compare(a.toString(), b.toString());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Sequence that && kind == that.kind && elements.equals(that.elements);
    }

    @Override
    public int hashCode() {
        return elements.hashCode();
    }

    @Override
    public String toString() {
        return Json.encode(this);
    }
}
