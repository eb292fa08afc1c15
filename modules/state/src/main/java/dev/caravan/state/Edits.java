package dev.caravan.state;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.pcollections.TreePMap;

/** One table while a command works on it. Reads see the command's own writes. */
public final class Edits<K extends Comparable<K>, V> {
    private final Table<K, V> base;
    private final Function<V, K> keyOf;
    private final Map<K, Change<V>> changes = new LinkedHashMap<>();
    private TreePMap<K, V> rows;

    Edits(Table<K, V> base, Function<V, K> keyOf) {
        this.base = base;
        this.keyOf = keyOf;
        this.rows = base.rows();
    }

    public @Nullable V get(K key) {
        return rows.get(key);
    }

    /** @throws Refusal "{@code what} not found" */
    public V require(K key, String what) {
        V row = get(key);
        if (row == null) throw Refusal.notFound(what);
        return row;
    }

    public void put(V row) {
        K key = keyOf.apply(row);
        note(key, row);
        rows = rows.plus(key, row);
    }

    /** As {@link #put} for a row with a new ID, which spares a look-up. */
    public void add(V row) {
        K key = keyOf.apply(row);
        changes.put(key, new Change<>(null, row));
        rows = rows.plus(key, row);
    }

    public void remove(K key) {
        note(key, null);
        rows = rows.minus(key);
    }

    private void note(K key, @Nullable V after) {
        Change<V> earlier = changes.get(key);
        V before = earlier != null ? earlier.before() : rows.get(key);
        if (before == null && after == null) {
            changes.remove(key);
        } else {
            changes.put(key, new Change<>(before, after));
        }
    }

    List<Change<V>> changes() {
        return changes.isEmpty() ? List.of() : List.copyOf(changes.values());
    }

    Table<K, V> commit(long index) {
        if (changes.isEmpty()) return base;
        boolean deleted = changes.values().stream().anyMatch(change -> change.after() == null);
        return new Table<>(rows, index, deleted ? index : base.deleteIndex());
    }
}
