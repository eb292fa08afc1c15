package dev.caravan.model.diff;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One thing before and after a change. At most one side is absent. */
record Versions<T>(@Nullable T before, @Nullable T after) {
    Change change() {
        return Change.between(before, after);
    }

    T latest() {
        return after != null ? after : requireNonNull(before);
    }

    /** Pairs the children of both sides by name, in the order of the names. */
    <C> List<Versions<C>> children(Function<T, List<C>> children, Function<C, String> name) {
        List<C> old = before == null ? List.of() : children.apply(before);
        List<C> current = after == null ? List.of() : children.apply(after);
        return pair(old, current, name).stream()
                .sorted(Comparator.comparing(child -> name.apply(child.latest())))
                .toList();
    }

    /** Pairs equal elements first, and then those with equal keys. What is left was added or deleted. */
    static <C> List<Versions<C>> pair(List<C> before, List<C> after, Function<C, ?> key) {
        List<Versions<C>> pairs = new ArrayList<>();
        List<C> old = new ArrayList<>(before);
        List<C> current = new ArrayList<>(after);
        takePairs(old, current, element -> element, pairs);
        takePairs(old, current, key, pairs);
        current.forEach(added -> pairs.add(new Versions<>(null, added)));
        old.forEach(deleted -> pairs.add(new Versions<>(deleted, null)));
        return pairs;
    }

    private static <C> void takePairs(List<C> old, List<C> current, Function<C, ?> key, List<Versions<C>> pairs) {
        Map<Object, Deque<C>> waiting = new LinkedHashMap<>();
        old.forEach(element -> waiting.computeIfAbsent(key.apply(element), _ -> new ArrayDeque<>())
                .add(element));
        List<C> unpaired = new ArrayList<>();
        for (C element : current) {
            Deque<C> partners = waiting.get(key.apply(element));
            if (partners == null || partners.isEmpty()) {
                unpaired.add(element);
            } else {
                pairs.add(new Versions<>(partners.remove(), element));
            }
        }
        current.clear();
        current.addAll(unpaired);
        old.clear();
        waiting.values().forEach(old::addAll);
    }
}
