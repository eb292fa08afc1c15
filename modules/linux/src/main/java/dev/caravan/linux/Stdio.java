package dev.caravan.linux;

import org.jspecify.annotations.Nullable;

/**
 * The standard streams of a new process.
 *
 * @param in null for none
 * @param terminal whether they are a terminal, which then becomes the controlling one
 */
public record Stdio(@Nullable Descriptor in, Descriptor out, Descriptor err, boolean terminal) {}
