package dev.caravan.model;

import static java.util.Objects.requireNonNull;

import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Collections;
import java.util.Iterator;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** An immutable map in the order of its keys, held in one array. Values may be null. */
public final class FrozenMap<K extends Comparable<? super K>, V extends @Nullable Object> extends AbstractMap<K, V> {
    /** Each key, followed by its value. */
    private final @Nullable Object[] entries;

    private FrozenMap(@Nullable Object[] entries) {
        this.entries = entries;
    }

    /** Unlike {@code Map.copyOf}, gives a map whose order is the same in every JVM. */
    public static <K extends Comparable<? super K>, V extends @Nullable Object> Map<K, V> copyOf(Map<K, V> map) {
        if (map.isEmpty()) {
            return Collections.emptyMap();
        }
        if (map instanceof FrozenMap) {
            return map;
        }
        Map<K, V> sorted = map;
        if (map.size() > 1) {
            sorted = new TreeMap<>();
            sorted.putAll(map);
        }
        @Nullable Object[] entries = new @Nullable Object[2 * map.size()];
        int i = 0;
        for (Entry<K, V> entry : sorted.entrySet()) {
            entries[i++] = entry.getKey();
            entries[i++] = entry.getValue();
        }
        return new FrozenMap<K, V>(entries);
    }

    @Override
    public int size() {
        return entries.length / 2;
    }

    @Override
    public boolean containsKey(@Nullable Object key) {
        return indexOf(key) >= 0;
    }

    @Override
    public @Nullable V get(@Nullable Object key) {
        int index = indexOf(key);
        return index < 0 ? null : valueAt(index);
    }

    @SuppressWarnings("unchecked")
    private int indexOf(@Nullable Object key) {
        int low = 0;
        int high = key == null ? -1 : size() - 1;
        while (low <= high) {
            int middle = (low + high) >>> 1;
            int order = keyAt(middle).compareTo((K) requireNonNull(key));
            if (order == 0) {
                return middle;
            } else if (order < 0) {
                low = middle + 1;
            } else {
                high = middle - 1;
            }
        }
        return -1;
    }

    @SuppressWarnings("unchecked")
    private K keyAt(int index) {
        return (K) requireNonNull(entries[2 * index]);
    }

    @SuppressWarnings({"unchecked", "NullAway"}) // A slot is null only where V allows it.
    private V valueAt(int index) {
        return (V) entries[2 * index + 1];
    }

    @Override
    public Set<Entry<K, V>> entrySet() {
        return new AbstractSet<>() {
            @Override
            public int size() {
                return FrozenMap.this.size();
            }

            @Override
            public Iterator<Entry<K, V>> iterator() {
                return new Entries();
            }
        };
    }

    private final class Entries implements Iterator<Entry<K, V>> {
        private int next;

        @Override
        public boolean hasNext() {
            return next < size();
        }

        @Override
        public Entry<K, V> next() {
            if (!hasNext()) {
                throw new NoSuchElementException();
            }
            int index = next++;
            return new SimpleImmutableEntry<>(keyAt(index), valueAt(index));
        }
    }
}
