package dev.caravan.template.value;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A map that a template made, and so may change. It iterates in the order of its keys, as Go prints a map. */
public final class Dict extends TreeMap<String, @Nullable Object> {
    /** The map itself if it is one of these, and otherwise a copy. */
    public static Dict of(Map<?, ?> map) {
        if (map instanceof Dict dict) return dict;
        Dict copy = new Dict();
        map.forEach((key, value) -> copy.put(String.valueOf(key), Values.normalize(value)));
        return copy;
    }

    /** Takes in another map's entries, merging those that are maps on both sides. Empty values here always give way. */
    public Dict merge(Dict other, boolean overwrite) {
        return merge(other, overwrite, 0, new AtomicInteger());
    }

    private Dict merge(Dict other, boolean overwrite, int depth, AtomicInteger merged) {
        Limits.checkNesting(depth);
        for (String key : List.copyOf(other.keySet())) {
            Limits.checkElements(merged.incrementAndGet());
            Object mine = get(key);
            Object theirs = other.get(key);
            if (mine instanceof Map<?, ?> left && theirs instanceof Map<?, ?> right) {
                put(key, of(left).merge(of(right), overwrite, depth + 1, merged));
            } else if (overwrite || !Values.isTrue(mine)) {
                put(key, theirs);
            }
        }
        return this;
    }
}
