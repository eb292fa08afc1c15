package dev.caravan.hcl.syntax;

import dev.caravan.hcl.source.Diagnostics;
import dev.caravan.hcl.source.Range;
import dev.caravan.hcl.source.Spelling;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** The content of a file or block, in the order written. No two attributes share a name. */
public record Body(List<Attribute> attributes, List<Block> blocks, Range range) {
    public Optional<Attribute> attribute(String name) {
        return attributes.stream()
                .filter(attribute -> attribute.name().equals(name))
                .findFirst();
    }

    public List<Block> blocks(String type) {
        return blocks.stream().filter(block -> block.type().equals(type)).toList();
    }

    /** Reports every attribute and block that is not among those named. */
    public void allowOnly(Collection<String> attributeNames, Collection<String> blockTypes, Diagnostics diagnostics) {
        for (Attribute attribute : attributes) {
            if (attributeNames.contains(attribute.name())) continue;
            diagnostics.error(attribute.nameRange(), unexpected("An argument", attribute.name(), attributeNames));
        }
        for (Block block : blocks) {
            if (blockTypes.contains(block.type())) continue;
            diagnostics.error(block.typeRange(), unexpected("A block", block.type(), blockTypes));
        }
    }

    private static String unexpected(String what, String name, Collection<String> known) {
        return what + " named \"" + name + "\" is not expected here." + Spelling.didYouMean(name, known);
    }
}
