package dev.caravan.model.diff;

import dev.caravan.model.Bytes;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Maps and lists as the flat names and texts of a diff, such as {@code mount[0][target]}. */
final class Flat {
    private Flat() {}

    static List<FieldDiff> compare(String name, @Nullable Object before, @Nullable Object after) {
        Map<String, String> old = leaves(name, before);
        Map<String, String> current = leaves(name, after);
        Set<String> names = new TreeSet<>(old.keySet());
        names.addAll(current.keySet());
        return names.stream()
                .map(leaf -> FieldDiff.of(leaf, old.get(leaf), current.get(leaf)))
                .toList();
    }

    static @Nullable String text(@Nullable Object value) {
        return switch (value) {
            case null -> null;
            case Duration duration -> Long.toString(duration.toNanos());
            case Bytes bytes -> bytes.toBase64();
            default -> value.toString();
        };
    }

    private static Map<String, String> leaves(String name, @Nullable Object tree) {
        Map<String, String> leaves = new HashMap<>();
        if (tree != null) {
            collect(name, tree, leaves);
        }
        return leaves;
    }

    private static void collect(String name, @Nullable Object tree, Map<String, String> leaves) {
        if (tree instanceof Map<?, ?> map && !map.isEmpty()) {
            map.forEach(
                    (key, value) -> collect(name.isEmpty() ? key.toString() : name + "[" + key + "]", value, leaves));
        } else if (tree instanceof List<?> list && !list.isEmpty()) {
            for (int i = 0; i < list.size(); i++) {
                collect(name + "[" + i + "]", list.get(i), leaves);
            }
        } else {
            leaves.put(name, String.valueOf(tree));
        }
    }
}
