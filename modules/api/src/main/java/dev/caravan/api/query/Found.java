package dev.caravan.api.query;

import dev.caravan.api.http.Reply;
import dev.caravan.api.http.Request;
import dev.caravan.state.Table;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The result of a read. A blocking query works it out anew at every change, so a large value should be a lazy stream.
 *
 * @param index the latest change that could have altered it
 */
public record Found(long index, Function<Request, Reply> reply) {
    public static Found of(long index, @Nullable Object value) {
        return new Found(index, request -> Reply.json(request, value));
    }

    /** One row, or a 404 that says "{@code what} not found" and can be waited on like any other result. */
    public static <K extends Comparable<K>, V> Found row(
            Table<K, V> table, K key, String what, ToLongFunction<V> modifyIndex, Function<V, ?> view) {
        V row = table.get(key);
        return row == null
                ? missing(table, what)
                : new Found(modifyIndex.applyAsLong(row), request -> Reply.json(request, view.apply(row)));
    }

    public static Found missing(Table<?, ?> table, String what) {
        return new Found(table.index(), _ -> Reply.text(404, what + " not found"));
    }

    /** Some rows of a table, whole and in the given order. */
    public static <V> Found rows(Table<?, V> table, List<V> rows, ToLongFunction<V> modifyIndex, Function<V, ?> view) {
        return of(table.indexOf(rows, modifyIndex), rows.stream().map(view));
    }
}
