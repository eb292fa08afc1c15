package dev.caravan.hcl.syntax;

import dev.caravan.hcl.source.Range;
import java.util.List;

/** {@code type "label" ... { body }}. */
public record Block(String type, Range typeRange, List<Label> labels, Body body) {
    public record Label(String text, Range range) {}
}
