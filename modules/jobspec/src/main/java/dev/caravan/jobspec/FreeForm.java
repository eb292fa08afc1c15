package dev.caravan.jobspec;

import dev.caravan.hcl.eval.DynamicBlocks;
import dev.caravan.hcl.eval.ScopedBlock;
import dev.caravan.hcl.source.Diagnostics;
import dev.caravan.hcl.source.HclException;
import dev.caravan.hcl.source.Limits;
import dev.caravan.hcl.syntax.Attribute;
import dev.caravan.hcl.syntax.Block;
import dev.caravan.hcl.syntax.Body;
import dev.caravan.hcl.syntax.Expression;
import dev.caravan.model.FrozenMap;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads a block that has no schema, such as a driver's {@code config}, into the tree that Nomad makes of it. A nested
 * block is an object in a list, each label adds one such level, and {@code name = { ... }} is read as a block too.
 */
final class FreeForm {
    private FreeForm() {}

    static Map<String, @Nullable Object> read(ScopedBlock block, Diagnostics diagnostics) {
        return read(block, 0, diagnostics);
    }

    private static Map<String, @Nullable Object> read(ScopedBlock source, int depth, Diagnostics diagnostics) {
        Body body = source.block().body();
        Map<String, @Nullable Object> entries = new HashMap<>();
        for (Attribute attribute : body.attributes()) {
            try {
                Object tree = source.scope()
                        .evaluate(attribute.expression(), value -> Optional.ofNullable(Values.tree(value)))
                        .orElse(null);
                boolean likeBlock = tree != null && attribute.expression() instanceof Expression.ObjectOf;
                // A null leaves an option unset, but is kept further in.
                if (tree != null || depth > 0) {
                    entries.put(attribute.name(), likeBlock ? Collections.singletonList(tree) : tree);
                }
            } catch (HclException e) {
                diagnostics.addAll(e);
            }
        }
        Map<String, List<Object>> blocks = new HashMap<>();
        for (ScopedBlock inner : DynamicBlocks.expand(body, source.scope(), diagnostics)) {
            blocks.computeIfAbsent(inner.block().type(), _ -> new ArrayList<>())
                    .add(labelled(inner, depth, diagnostics));
        }
        blocks.forEach((type, trees) -> entries.put(type, List.copyOf(trees)));
        return FrozenMap.copyOf(entries);
    }

    private static Object labelled(ScopedBlock source, int outerDepth, Diagnostics diagnostics) {
        List<Block.Label> labels = source.block().labels();
        int depth = outerDepth + 1 + labels.size();
        if (depth > Limits.NESTING) {
            diagnostics.error(
                    source.block().typeRange(), "Blocks and their labels nest more than " + Limits.NESTING + " deep.");
            return Map.of();
        }
        Object tree = read(source, depth, diagnostics);
        for (Block.Label label : labels.reversed()) {
            tree = Map.of(label.text(), List.of(tree));
        }
        return tree;
    }
}
