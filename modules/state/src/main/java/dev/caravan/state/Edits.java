package dev.caravan.state;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One table while a command works on it. Reads see the command's own writes. */
public final class Edits<K extends Comparable<K>, V> {
    private final Table<K, V> base;
    private final Function<V, K> keyOf;
    private final Map<K, Change<V>> changes = new LinkedHashMap<>();

    Edits(Table<K, V> base, Function<V, K> keyOf) {
        this.base = base;
        this.keyOf = keyOf;
    }

    public @Nullable V get(K key) {
        Change<V> change = changes.isEmpty() ? null : changes.get(key);
        return change != null ? change.after() : base.get(key);
    }

    /** @throws Refusal "{@code what} not found" */
    public V require(K key, String what) {
        V row = get(key);
        if (row == null) throw Refusal.notFound(what);
        return row;
    }

    public void put(V row) {
        note(keyOf.apply(row), row);
    }

    /** As {@link #put} for a row with a new ID, which spares a look-up. */
    public void add(V row) {
        changes.put(keyOf.apply(row), new Change<>(null, row));
    }

    public void remove(K key) {
        note(key, null);
    }

    private void note(K key, @Nullable V after) {
        Change<V> earlier = changes.get(key);
        V before = earlier != null ? earlier.before() : base.get(key);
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
        List<Rows.Edit<K, V>> edits = new ArrayList<>(changes.size());
        boolean deleted = false;
        for (var entry : changes.entrySet()) {
            V row = entry.getValue().after();
            edits.add(new Rows.Edit<>(entry.getKey(), row));
            deleted |= row == null;
        }
        return new Table<>(base.rows().with(edits), index, deleted ? index : base.deleteIndex());
    }
}
