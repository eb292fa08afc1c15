package dev.caravan.acl;

import dev.caravan.model.Glob;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Rules by name, where a name may be a glob. Just one applies to a thing: that of its own name, or else the closest. */
record Grants<R>(Map<String, Grant<R>> byName) {
    static <R> Grants<R> none() {
        return new Grants<>(Map.of());
    }

    static <R> Grants<R> of(String name, Grant<R> grant) {
        return new Grants<>(Map.of(name, grant));
    }

    Grants<R> plus(Grants<R> other) {
        Map<String, Grant<R>> merged = new TreeMap<>(byName);
        other.byName.forEach((name, grant) -> merged.merge(name, grant, Grant::plus));
        return new Grants<>(merged);
    }

    /** Null if no rule covers the name. */
    @Nullable
    Grant<R> closest(String name) {
        Grant<R> exact = byName.get(name);
        if (exact != null) return exact;
        Grant<R> closest = null;
        int mostMatched = -1;
        for (Map.Entry<String, Grant<R>> rule : byName.entrySet()) {
            if (!Glob.matches(rule.getKey(), name)) continue;
            int matched = literalLength(rule.getKey());
            if (matched <= mostMatched) continue;
            mostMatched = matched;
            closest = rule.getValue();
        }
        return closest;
    }

    Set<R> on(String name) {
        Grant<R> grant = closest(name);
        return grant == null ? Set.of() : grant.rights();
    }

    boolean anywhere(Predicate<Set<R>> test) {
        return byName.values().stream().anyMatch(grant -> test.test(grant.rights()));
    }

    private static int literalLength(String glob) {
        return (int) glob.chars().filter(c -> c != '*').count();
    }
}
