package dev.caravan.template.sprig;

import static dev.caravan.template.value.TemplateFunction.atLeast;
import static dev.caravan.template.value.TemplateFunction.between;
import static dev.caravan.template.value.TemplateFunction.of;

import dev.caravan.template.format.JsonWriter;
import dev.caravan.template.function.Builtins;
import dev.caravan.template.value.Arguments;
import dev.caravan.template.value.Dict;
import dev.caravan.template.value.Limits;
import dev.caravan.template.value.Printer;
import dev.caravan.template.value.TemplateException;
import dev.caravan.template.value.TemplateFunction;
import dev.caravan.template.value.Values;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sprig's lists, which are never changed, and its dictionaries, which are. */
final class SprigCollections {
    private SprigCollections() {}

    static @Nullable TemplateFunction find(String name) {
        return switch (name) {
            case "list", "tuple" -> Arguments::all;
            case "first" -> of(1, a -> a.list(0).isEmpty() ? null : a.list(0).getFirst());
            case "last" -> of(1, a -> a.list(0).isEmpty() ? null : a.list(0).getLast());
            case "rest" -> of(1, a -> a.list(0).stream().skip(1).toList());
            case "initial" ->
                of(1, a -> a.list(0).subList(0, Math.max(0, a.list(0).size() - 1)));
            case "reverse" -> of(1, a -> a.list(0).reversed());
            case "append", "push" -> of(2, a -> concat(a.list(0), a.from(1)));
            case "prepend" -> of(2, a -> concat(a.from(1), a.list(0)));
            case "concat" -> SprigCollections::concatAll;
            case "uniq" -> of(1, a -> unique(a.list(0)));
            case "without" ->
                atLeast(
                        1,
                        a -> a.list(0).stream()
                                .filter(element -> !has(a.from(1), element))
                                .toList());
            case "has" -> of(2, a -> has(a.list(1), a.get(0)));
            case "compact" -> of(1, a -> a.list(0).stream().filter(Sprig::isSet).toList());
            case "slice" -> between(1, 3, Builtins::slice);
            case "chunk" -> of(2, a -> chunks(a.list(1), a.count(0)));
            case "dict" -> SprigCollections::dict;
            case "get" -> of(2, a -> a.dict(0).getOrDefault(a.string(1), ""));
            case "set" -> of(3, a -> changed(a.dict(0), dict -> dict.put(a.string(1), a.get(2))));
            case "unset" -> of(2, a -> changed(a.dict(0), dict -> dict.remove(a.string(1))));
            case "hasKey" -> of(2, a -> a.dict(0).containsKey(a.string(1)));
            case "keys" ->
                a -> dicts(a, 0).flatMap(dict -> dict.keySet().stream()).toList();
            case "values" -> of(1, a -> a.dict(0).values());
            case "pluck" ->
                atLeast(
                        1,
                        a -> dicts(a, 1)
                                .filter(dict -> dict.containsKey(a.string(0)))
                                .map(dict -> dict.get(a.string(0)))
                                .toList());
            case "pick" -> atLeast(1, a -> select(a, true));
            case "omit" -> atLeast(1, a -> select(a, false));
            case "dig" -> atLeast(3, SprigCollections::dig);
            case "merge" -> atLeast(1, a -> dicts(a, 0).reduce((into, from) -> into.merge(from, false)));
            case "mergeOverwrite" -> atLeast(1, a -> dicts(a, 0).reduce((into, from) -> into.merge(from, true)));
            case "deepCopy" -> of(1, a -> copy(a.get(0), 0, new AtomicInteger()));
            default -> null;
        };
    }

    private static List<@Nullable Object> concat(List<@Nullable Object> head, List<@Nullable Object> tail) {
        Limits.checkElements((long) head.size() + tail.size());
        List<@Nullable Object> all = new ArrayList<>(head);
        all.addAll(tail);
        return all;
    }

    private static List<@Nullable Object> concatAll(Arguments lists) {
        List<@Nullable Object> all = new ArrayList<>();
        for (int i = 0; i < lists.size(); i++) all = concat(all, lists.list(i));
        return all;
    }

    private static boolean has(List<@Nullable Object> list, @Nullable Object wanted) {
        return list.stream().anyMatch(element -> Values.deepEquals(element, wanted));
    }

    private static List<@Nullable Object> unique(List<@Nullable Object> list) {
        Set<String> seen = new HashSet<>();
        list.removeIf(element -> !seen.add(Values.typeName(element) + JsonWriter.write(element, false, false)));
        return list;
    }

    private static List<Object> chunks(List<@Nullable Object> list, int size) {
        if (size < 1) throw new TemplateException("the size must be at least 1");
        List<Object> chunks = new ArrayList<>();
        for (long i = 0; i < list.size(); i += size)
            chunks.add(list.subList((int) i, (int) Math.min(list.size(), i + size)));
        return chunks;
    }

    private static Dict dict(Arguments pairs) {
        Dict dict = new Dict();
        for (int i = 0; i < pairs.size(); i += 2)
            dict.put(Printer.text(pairs.get(i)), i + 1 < pairs.size() ? pairs.get(i + 1) : "");
        return dict;
    }

    private static Dict changed(Dict dict, Consumer<Dict> change) {
        change.accept(dict);
        Limits.checkElements(dict.size());
        return dict;
    }

    private static Stream<Dict> dicts(Arguments arguments, int from) {
        return IntStream.range(from, arguments.size()).mapToObj(arguments::dict);
    }

    private static Dict select(Arguments arguments, boolean named) {
        Dict selected = new Dict();
        arguments.dict(0).forEach((key, value) -> {
            if (has(arguments.from(1), key) == named) selected.put(key, value);
        });
        return selected;
    }

    /** The arguments are the keys, the default, and the dictionary. */
    private static @Nullable Object dig(Arguments arguments) {
        int keys = arguments.size() - 2;
        Object value = arguments.dict(keys + 1);
        for (int i = 0; i < keys; i++) {
            if (!(Values.plain(value) instanceof Map<?, ?> map) || !map.containsKey(arguments.string(i)))
                return arguments.get(keys);
            value = map.get(arguments.string(i));
        }
        return value;
    }

    private static @Nullable Object copy(@Nullable Object value, int depth, AtomicInteger copied) {
        Limits.checkNesting(depth);
        Limits.checkElements(copied.incrementAndGet());
        if (value instanceof List<?> list)
            return list.stream()
                    .map(element -> copy(element, depth + 1, copied))
                    .toList();
        if (!(value instanceof Map<?, ?> map)) return value;
        Dict copy = new Dict();
        Dict.of(map).forEach((key, member) -> copy.put(key, copy(member, depth + 1, copied)));
        return copy;
    }
}
