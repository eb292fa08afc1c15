/** Runs the allocations of one machine. */
@NullMarked
package dev.caravan.node;

import org.jspecify.annotations.NullMarked;
