package dev.caravan.acl;

import dev.caravan.model.Glob;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Rules by name, where a name may be a glob. Just one applies to a thing: that of its own name, or else the closest. */
final class Grants<R> {
    /** Sorted, so that of two globs that are equally close, the same one wins everywhere. */
    private final Map<String, Grant<R>> byName = new TreeMap<>();

    /** Only while an {@link Acl} is being put together. */
    void add(String name, Grant<R> grant) {
        byName.merge(name, grant, Grant::plus);
    }

    boolean deniesByName(String name) {
        Grant<R> exact = byName.get(name);
        return exact != null && exact.denies();
    }

    Set<R> on(String name) {
        Grant<R> exact = byName.get(name);
        if (exact != null) return exact.rights();
        Set<R> closest = Set.of();
        long mostMatched = -1;
        for (Map.Entry<String, Grant<R>> rule : byName.entrySet()) {
            if (!Glob.matches(rule.getKey(), name)) continue;
            long matched = rule.getKey().chars().filter(c -> c != '*').count();
            if (matched <= mostMatched) continue;
            mostMatched = matched;
            closest = rule.getValue().rights();
        }
        return closest;
    }

    boolean anywhere(R right) {
        for (Grant<R> grant : byName.values()) {
            if (grant.rights().contains(right)) return true;
        }
        return false;
    }

    /** Whether some rule gives a wanted right, among those whose names pass a test. */
    boolean anyUnder(Predicate<String> name, Predicate<R> wanted) {
        return byName.entrySet().stream()
                .anyMatch(rule -> rule.getValue().rights().stream().anyMatch(wanted) && name.test(rule.getKey()));
    }
}
