package dev.caravan.hcl.eval;

import dev.caravan.hcl.source.HclException;
import dev.caravan.hcl.source.Limits;
import dev.caravan.hcl.source.Range;
import dev.caravan.hcl.syntax.Block;
import dev.caravan.hcl.value.Value;
import org.jspecify.annotations.Nullable;

/** What is left of the limits for one root scope and all that derive from it. */
final class Budget {
    private long steps;
    private int blocks;
    private int depth;
    private @Nullable HclException exceeded;

    void spend(long cost, Range range) {
        steps += cost;
        if (exceeded != null) throw exceeded;
        if (steps > Limits.EVALUATION_STEPS) {
            throw exceed(range, "Evaluation takes more than the limit of " + Limits.EVALUATION_STEPS + " steps.");
        }
    }

    /** Pays for building, or walking, the whole of a value. */
    Value spendOn(Value value, Range range) {
        spend(value.weight() / Limits.ELEMENT_BYTES, range);
        return value;
    }

    void countBlock(Block block) {
        spend(1 + block.body().attributes().size(), block.typeRange());
        if (++blocks > Limits.BLOCKS) {
            throw exceed(block.typeRange(), "The file expands to more than the limit of " + Limits.BLOCKS + " blocks.");
        }
    }

    void enter(Range range) {
        spend(1, range);
        if (depth >= Limits.EVALUATION_DEPTH) {
            throw exceed(range, "Evaluation goes deeper than the limit of " + Limits.EVALUATION_DEPTH + " levels.");
        }
        depth++;
    }

    void leave() {
        depth--;
    }

    /** From now on every evaluation fails at once with this one error, which nothing can catch and hide. */
    HclException exceed(Range range, String message) {
        if (exceeded == null) exceeded = new HclException(range, message);
        return exceeded;
    }

    boolean isExceeded() {
        return exceeded != null;
    }
}
