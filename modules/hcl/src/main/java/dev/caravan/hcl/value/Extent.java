package dev.caravan.hcl.value;

import dev.caravan.hcl.source.Limits;
import java.util.Collection;

/** The weight and depth of a collection, summed once so that limits cost nothing to check afterwards. */
record Extent(long weight, int depth) {
    static Extent of(Collection<Value> members, long extraBytes) {
        long weight = Limits.ELEMENT_BYTES + extraBytes;
        int depth = 0;
        for (Value member : members) {
            weight += member.weight();
            depth = Math.max(depth, member.depth());
        }
        LimitException.checkSize(weight);
        if (depth >= Limits.NESTING) {
            throw new LimitException("the value is nested deeper than the limit of " + Limits.NESTING + " levels");
        }
        return new Extent(weight, depth + 1);
    }
}
