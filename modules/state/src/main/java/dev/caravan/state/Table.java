package dev.caravan.state;

import dev.caravan.model.Id;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.pcollections.TreePMap;

/**
 * The rows of one kind, in the order of their keys. Immutable.
 *
 * @param index the latest change to any row
 * @param deleteIndex the latest deletion. A query on some of the rows takes it as its floor, so that its index also
 *     rises when one of them goes.
 */
public record Table<K extends Comparable<K>, V>(Rows<K, V> rows, long index, long deleteIndex) {
    static <K extends Comparable<K>, V> Table<K, V> empty() {
        return new Table<>(new TreeRows<>(TreePMap.<K, V>empty()), 1, 1);
    }

    /** For a table that may grow large. */
    static <V> Table<Id, V> byId() {
        return new Table<>(new IdRows<V>(), 1, 1);
    }

    Table<K, V> holding(List<V> more, Function<V, K> keyOf) {
        List<Rows.Edit<K, V>> edits = new ArrayList<>(more.size());
        for (V row : more) edits.add(new Rows.Edit<>(keyOf.apply(row), row));
        return new Table<>(rows.with(edits), index, deleteIndex);
    }

    public @Nullable V get(K key) {
        return rows.get(key);
    }

    public Optional<V> find(K key) {
        return Optional.ofNullable(get(key));
    }

    /** The row that an index or another row refers to, and that must therefore exist. */
    public V at(K key) {
        V row = get(key);
        if (row == null) throw new IllegalStateException("no row has the key " + key);
        return row;
    }

    public int size() {
        return rows.size();
    }

    public Stream<V> all() {
        return rows.values().stream();
    }

    /** The rows from this key on, found in logarithmic time. */
    public Stream<V> from(K first) {
        return rows.from(first).map(Map.Entry::getValue);
    }

    /** The index of a query that found these rows. */
    public long indexOf(Collection<? extends V> found, ToLongFunction<V> modifyIndex) {
        return Math.max(deleteIndex, found.stream().mapToLong(modifyIndex).max().orElse(0));
    }

    /** The rows from one key to another, both included. */
    public Stream<V> between(K first, K last) {
        return rows.from(first)
                .takeWhile(row -> row.getKey().compareTo(last) <= 0)
                .map(Map.Entry::getValue);
    }
}
