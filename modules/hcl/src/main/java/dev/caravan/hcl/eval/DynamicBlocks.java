package dev.caravan.hcl.eval;

import dev.caravan.hcl.source.Diagnostics;
import dev.caravan.hcl.source.HclException;
import dev.caravan.hcl.syntax.Attribute;
import dev.caravan.hcl.syntax.Block;
import dev.caravan.hcl.syntax.Body;
import dev.caravan.hcl.syntax.Expression;
import dev.caravan.hcl.value.Mapping;
import dev.caravan.hcl.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Replaces {@code dynamic} blocks with the blocks that they stand for. */
public final class DynamicBlocks {
    private static final List<String> ARGUMENTS = List.of("for_each", "iterator", "labels");
    private static final String CONTENT = "content";

    private DynamicBlocks() {}

    /**
     * The blocks directly in a body, in order, with each dynamic one expanded in its place. Call it again on each
     * result, with that result's scope, for the next level. A dynamic block with a mistake is reported and cut short.
     */
    public static List<ScopedBlock> expand(Body body, Scope scope, Diagnostics diagnostics) {
        List<ScopedBlock> blocks = new ArrayList<>();
        for (Block block : body.blocks()) {
            try {
                scope.budget().countBlock(block);
                if (block.type().equals("dynamic")) {
                    block.body().allowOnly(ARGUMENTS, List.of(CONTENT), diagnostics);
                    generate(block, scope, blocks);
                } else {
                    blocks.add(new ScopedBlock(block, scope));
                }
            } catch (HclException e) {
                diagnostics.addAll(e);
            }
        }
        return blocks;
    }

    private static void generate(Block dynamic, Scope scope, List<ScopedBlock> out) {
        if (dynamic.labels().size() != 1) throw lacks(dynamic, "one label, the type of the blocks to make");
        List<Block> contents = dynamic.body().blocks(CONTENT);
        if (contents.size() != 1 || !contents.getFirst().labels().isEmpty()) {
            throw lacks(dynamic, "one content block, with no labels");
        }
        Attribute forEach = dynamic.body().attribute("for_each").orElseThrow(() -> lacks(dynamic, "for_each"));
        Block.Label type = dynamic.labels().getFirst();
        String iterator = dynamic.body()
                .attribute("iterator")
                .map(DynamicBlocks::iterator)
                .orElse(type.text());
        Optional<Attribute> labels = dynamic.body().attribute("labels");

        Loops.entries(Loops.collection(forEach.expression(), scope, "for_each"), (key, value) -> {
            Value entry = scope.placing(
                    type.range(), "Invalid for_each", () -> Mapping.object(Map.of("key", key, "value", value)));
            Scope inner = scope.with(iterator, entry);
            List<Block.Label> computed =
                    labels.map(given -> labels(given.expression(), inner)).orElse(List.of());
            Block block = new Block(
                    type.text(), type.range(), computed, contents.getFirst().body());
            scope.budget().countBlock(block);
            out.add(new ScopedBlock(block, inner));
        });
    }

    private static String iterator(Attribute attribute) {
        if (attribute.expression() instanceof Expression.Variable variable) return variable.name();
        throw new HclException(attribute.expression().range(), "The iterator must be a single name, without quotes.");
    }

    private static List<Block.Label> labels(Expression expression, Scope scope) {
        return scope.evaluate(
                expression,
                value -> value.asList().stream()
                        .map(label -> new Block.Label(label.asString(), expression.range()))
                        .toList());
    }

    private static HclException lacks(Block dynamic, String what) {
        return new HclException(dynamic.typeRange(), "A dynamic block needs " + what + ".");
    }
}
