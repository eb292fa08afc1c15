package dev.caravan.api.ui;

import dev.caravan.api.http.Request;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Some rows of a list, and how many it has in all. */
record Page(long total, List<Object> rows) {
    private static final int MOST_ROWS = 500;

    /** The rows that {@code ?offset} and {@code ?limit} ask for. */
    static <T> Page of(Request request, Stream<T> all, Function<T, ?> view) {
        return of(request.number("offset", 0), Math.min(request.number("limit", MOST_ROWS), MOST_ROWS), all, view);
    }

    /** Only the rows that are shown cost more than being counted. */
    static <T> Page of(long offset, long limit, Stream<T> all, Function<T, ?> view) {
        List<Object> rows = new ArrayList<>();
        long[] seen = {0};
        all.forEachOrdered(row -> {
            if (seen[0]++ >= offset && rows.size() < limit) rows.add(view.apply(row));
        });
        return new Page(seen[0], rows);
    }
}
