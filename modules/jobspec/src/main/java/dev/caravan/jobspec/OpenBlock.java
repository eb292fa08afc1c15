package dev.caravan.jobspec;

import static java.util.Objects.requireNonNullElse;

import dev.caravan.hcl.eval.DynamicBlocks;
import dev.caravan.hcl.eval.Scope;
import dev.caravan.hcl.eval.ScopedBlock;
import dev.caravan.hcl.source.Diagnostics;
import dev.caravan.hcl.source.Range;
import dev.caravan.hcl.source.Spelling;
import dev.caravan.hcl.syntax.Attribute;
import dev.caravan.hcl.syntax.Block;
import dev.caravan.hcl.value.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/**
 * A block that is being read. Its parts are taken one by one, and whatever is left at the end is a mistake, for which
 * the names that were asked for are the suggestions.
 */
final class OpenBlock {
    private final Block block;
    private final Scope scope;
    private final Diagnostics diagnostics;
    private final Deque<Block.Label> labels;
    private final Map<String, Attribute> attributes = new LinkedHashMap<>();
    private final Map<String, List<ScopedBlock>> blocks = new LinkedHashMap<>();
    private final Set<String> knownAttributes = new TreeSet<>();
    private final Set<String> knownBlocks = new TreeSet<>();

    OpenBlock(ScopedBlock source, Diagnostics diagnostics) {
        this.block = source.block();
        this.scope = source.scope();
        this.diagnostics = diagnostics;
        this.labels = new ArrayDeque<>(block.labels());
        block.body().attributes().forEach(attribute -> attributes.put(attribute.name(), attribute));
        for (ScopedBlock inner : DynamicBlocks.expand(block.body(), scope, diagnostics)) {
            blocks.computeIfAbsent(inner.block().type(), _ -> new ArrayList<>()).add(inner);
        }
    }

    String type() {
        return block.type();
    }

    Range range() {
        return block.typeRange();
    }

    Optional<Block.Label> takeLabel() {
        return Optional.ofNullable(labels.poll());
    }

    Optional<Attribute> takeAttribute(String name) {
        knownAttributes.add(name);
        return Optional.ofNullable(attributes.remove(name));
    }

    /** An attribute's value; empty if it is absent, null, or a mistake, which is reported. */
    <T> Optional<T> take(String name, Function<Value, T> conversion) {
        return takeAttribute(name).flatMap(attribute -> evaluate(attribute, conversion));
    }

    <T> Optional<T> evaluate(Attribute attribute, Function<Value, T> conversion) {
        Function<Value, Optional<T>> unlessNull =
                value -> value.isNull() ? Optional.empty() : Optional.of(conversion.apply(value));
        return diagnostics
                .attempt(() -> scope.evaluate(attribute.expression(), unlessNull))
                .flatMap(value -> value);
    }

    List<ScopedBlock> takeBlocks(String type) {
        knownBlocks.add(type);
        return requireNonNullElse(blocks.remove(type), List.of());
    }

    /** A block that may appear once. */
    Optional<ScopedBlock> takeBlock(String type) {
        List<ScopedBlock> found = takeBlocks(type);
        for (int i = 1; i < found.size(); i++) {
            diagnostics.error(
                    found.get(i).block().typeRange(),
                    "Duplicate " + type + " block. There is already one at "
                            + found.getFirst().block().typeRange() + ".");
        }
        return found.stream().findFirst();
    }

    /** The names of the attributes that have not been taken. */
    List<String> attributeNames() {
        return List.copyOf(attributes.keySet());
    }

    void refuseRest() {
        takeLabel().ifPresent(label -> diagnostics.error(label.range(), "Extraneous label for " + type() + "."));
        attributes.forEach((name, attribute) -> diagnostics.error(
                attribute.nameRange(),
                "An argument named \"" + name + "\" is not expected here."
                        + (knownBlocks.contains(name)
                                ? " It is a block: leave out the equals sign."
                                : Spelling.didYouMean(name, knownAttributes))));
        blocks.forEach((type, found) -> found.forEach(inner -> diagnostics.error(
                inner.block().typeRange(),
                "A block named \"" + type + "\" is not expected here."
                        + (knownAttributes.contains(type)
                                ? " It is an argument: set it with an equals sign."
                                : Spelling.didYouMean(type, knownBlocks)))));
    }
}
