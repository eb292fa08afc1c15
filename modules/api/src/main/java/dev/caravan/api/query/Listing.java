package dev.caravan.api.query;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.caravan.api.http.HttpError;
import dev.caravan.api.http.Reply;
import dev.caravan.api.http.Request;
import dev.caravan.filter.Filter;
import dev.caravan.model.Id;
import dev.caravan.model.namespace.Namespace;
import dev.caravan.state.Table;
import java.net.URLDecoder;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/**
 * A list that takes {@code ?filter}, {@code ?per_page} and {@code ?next_token}. A token names the first row of the next
 * page by its place in the order, so a walk neither skips nor repeats when rows come and go.
 *
 * @param from the rows from a token on, or all for an empty one
 */
public record Listing<T>(Function<String, Stream<T>> from, Function<T, String> token) {
    /** For a short list, in the order of its tokens. */
    public static <T> Listing<T> sorted(Supplier<Stream<T>> rows, Function<T, String> token, boolean reverse) {
        Comparator<String> order = reverse ? Comparator.reverseOrder() : Comparator.naturalOrder();
        return new Listing<>(
                first -> rows.get()
                        .filter(row -> first.isEmpty() || order.compare(token.apply(row), first) >= 0)
                        .sorted(Comparator.comparing(token, order)),
                token);
    }

    /** For rows whose key is their name, with {@code ?prefix}. */
    public static <T> Listing<T> byName(Request request, Table<String, T> table, Function<T, String> name) {
        return sorted(
                () -> table.all().filter(row -> name.apply(row).startsWith(request.param("prefix"))), name, false);
    }

    /** For rows by namespace and then name, with {@code ?namespace} and {@code ?prefix}. */
    public static <K extends Comparable<K>, T> Listing<T> byName(
            Request request,
            Table<K, T> table,
            BiFunction<String, String, K> key,
            Function<T, String> namespace,
            Function<T, String> name) {
        String prefix = request.param("prefix");
        boolean everywhere = request.namespace().equals(Namespace.ALL);
        Predicate<T> wanted =
                row -> request.asksFor(namespace.apply(row)) && name.apply(row).startsWith(prefix);
        K start = everywhere ? key.apply("", "") : key.apply(request.namespace(), prefix);
        return new Listing<>(
                token -> {
                    // A namespace's name holds no dot.
                    String[] parts = token.split("\\.", 2);
                    K resume = key.apply(parts[0], parts.length == 2 ? parts[1] : "");
                    Stream<T> rows = table.from(resume.compareTo(start) > 0 ? resume : start);
                    return everywhere ? rows.filter(wanted) : rows.takeWhile(wanted);
                },
                row -> namespace.apply(row) + "." + name.apply(row));
    }

    /** The rows of a table whose ID begins with a prefix, in the order of their IDs. */
    public static <T> Stream<T> withIdPrefix(Table<Id, T> table, String prefix) {
        return Id.prefixRange(prefix).stream().flatMap(range -> table.between(range.first(), range.last()));
    }

    /** How a table lists its rows by age, from a create index on. */
    @FunctionalInterface
    public interface ByAge<T> {
        Stream<T> from(long createIndex, boolean newestFirst);
    }

    /** For rows with IDs, oldest first, with {@code ?prefix} and {@code ?reverse}. */
    public static <T> Listing<T> byAge(
            Request request, Table<Id, T> table, ByAge<T> byAge, ToLongFunction<T> createIndex, Function<T, Id> id) {
        boolean reverse = request.flag("reverse", false);
        Function<T, String> token = row -> ageToken(createIndex.applyAsLong(row), id.apply(row));
        String prefix = request.param("prefix");
        if (!prefix.isEmpty()) return sorted(() -> withIdPrefix(table, prefix), token, reverse);
        return new Listing<>(
                first -> {
                    if (first.isEmpty()) return byAge.from(reverse ? Long.MAX_VALUE : 0, reverse);
                    Id firstId =
                            Id.tryParse(first.substring(first.indexOf('.') + 1)).orElseThrow(() -> badToken(first));
                    long firstIndex = indexIn(first);
                    return byAge.from(firstIndex, reverse)
                            .dropWhile(row -> createIndex.applyAsLong(row) == firstIndex
                                    && Integer.signum(id.apply(row).compareTo(firstId)) == (reverse ? 1 : -1));
                },
                token);
    }

    /** Sorts as text in the order of age. */
    public static String ageToken(long createIndex, Id id) {
        return "%012d.%s".formatted(createIndex, id);
    }

    private static long indexIn(String token) {
        try {
            return Long.parseLong(token.substring(0, Math.max(0, token.indexOf('.'))));
        } catch (NumberFormatException _) {
            throw badToken(token);
        }
    }

    private static HttpError badToken(String token) {
        return HttpError.badRequest("\"%s\" is not a next_token of this list".formatted(token));
    }

    public Listing<T> where(Predicate<T> wanted) {
        return new Listing<>(first -> from.apply(first).filter(wanted), token);
    }

    /** @param whole what a filter sees of a row, which as in Nomad is more than the list shows */
    public Stream<T> matching(String filter, String firstToken, Function<T, ?> whole) {
        Stream<T> rows = from.apply(firstToken);
        if (filter.isEmpty()) return rows;
        Filter compiled = Filter.compile(filter);
        return rows.filter(row -> compiled.matches(whole.apply(row), RecordView::of));
    }

    public Found page(long index, Function<T, ?> whole, Function<T, ?> shown) {
        return new Found(index, request -> {
            long size = request.number("per_page", 0);
            String filter = request.param("filter");
            Stream<T> rows = matching(filter, unescaped(request.param("next_token")), whole);
            if (size <= 0 && filter.isEmpty()) return Reply.json(request, rows.map(shown));
            // Collected first, since the next token and a filter's error both go ahead of the body.
            List<T> page = (size > 0 ? rows.limit(Math.min(size, Integer.MAX_VALUE) + 1) : rows).toList();
            if (size <= 0 || page.size() <= size)
                return Reply.json(request, page.stream().map(shown));
            return Reply.json(request, page.stream().limit(size).map(shown))
                    .withHeaders(Map.of("X-Nomad-NextToken", escaped(token.apply(page.getLast()))));
        });
    }

    /** A token holds a user's text, and goes into a header. */
    private static String escaped(String token) {
        StringBuilder text = new StringBuilder();
        for (byte b : token.getBytes(UTF_8)) {
            boolean plain = b > ' ' && b < 0x7f && b != '%' && b != '+';
            text.append(plain ? Character.toString(b) : "%" + HexFormat.of().toHexDigits(b));
        }
        return text.toString();
    }

    private static String unescaped(String token) {
        try {
            return URLDecoder.decode(token, UTF_8);
        } catch (IllegalArgumentException _) {
            throw badToken(token);
        }
    }
}
