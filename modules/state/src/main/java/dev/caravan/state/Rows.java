package dev.caravan.state;

import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** An immutable map in the order of its keys. A changed copy shares all that did not change. */
public abstract sealed class Rows<K extends Comparable<K>, V> extends AbstractMap<K, V> permits IdRows, TreeRows {
    /** @param row null to remove the key */
    record Edit<K, V>(K key, @Nullable V row) {}

    /** @param edits in any order, and at most one for a key */
    abstract Rows<K, V> with(List<Edit<K, V>> edits);

    /** From a key on, or all. */
    abstract Iterator<Entry<K, V>> entriesFrom(@Nullable K first);

    Stream<Entry<K, V>> from(K first) {
        return StreamSupport.stream(
                Spliterators.spliteratorUnknownSize(entriesFrom(first), Spliterator.ORDERED), false);
    }

    @Override
    public abstract int size();

    @Override
    public abstract @Nullable V get(Object key);

    @Override
    public boolean containsKey(Object key) {
        return get(key) != null;
    }

    @Override
    public Set<Entry<K, V>> entrySet() {
        return new AbstractSet<>() {
            @Override
            public Iterator<Entry<K, V>> iterator() {
                return entriesFrom(null);
            }

            @Override
            public int size() {
                return Rows.this.size();
            }
        };
    }
}
