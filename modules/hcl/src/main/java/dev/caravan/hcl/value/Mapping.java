package dev.caravan.hcl.value;

import java.util.Collections;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** An object, whose attributes may differ in type, or a map. Both iterate in the order of their keys. */
public final class Mapping implements Value {
    public enum Kind {
        OBJECT,
        MAP
    }

    private final Kind kind;
    private final SortedMap<String, Value> entries;
    private final Extent extent;

    private Mapping(Kind kind, Map<String, Value> entries) {
        SortedMap<String, Value> sorted = new TreeMap<>(Texts::compare);
        long keyBytes = 0;
        for (Map.Entry<String, Value> entry : entries.entrySet()) {
            sorted.put(Texts.normalize(entry.getKey()), entry.getValue());
            keyBytes += entry.getKey().length();
        }
        this.kind = kind;
        this.entries = Collections.unmodifiableSortedMap(sorted);
        this.extent = Extent.of(sorted.values(), keyBytes);
    }

    public static Mapping object(Map<String, Value> attributes) {
        return new Mapping(Kind.OBJECT, attributes);
    }

    /** The values must already be of one type. */
    public static Mapping map(Map<String, Value> entries) {
        return new Mapping(Kind.MAP, entries);
    }

    public Kind kind() {
        return kind;
    }

    public SortedMap<String, Value> entries() {
        return entries;
    }

    @Override
    public long weight() {
        return extent.weight();
    }

    @Override
    public int depth() {
        return extent.depth();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Mapping that && kind == that.kind && entries.equals(that.entries);
    }

    @Override
    public int hashCode() {
        return entries.hashCode();
    }

    @Override
    public String toString() {
        return Json.encode(this);
    }
}
