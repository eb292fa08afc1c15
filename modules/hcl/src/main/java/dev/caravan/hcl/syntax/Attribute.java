package dev.caravan.hcl.syntax;

import dev.caravan.hcl.source.Range;

/** {@code name = expression}. */
public record Attribute(String name, Range nameRange, Expression expression) {}
