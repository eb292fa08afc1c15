package dev.caravan.hcl.eval;

import dev.caravan.hcl.syntax.Block;

/** A block, and the scope in which its body is to be evaluated. */
public record ScopedBlock(Block block, Scope scope) {}
