/** Allocations: one copy of a task group on one node. */
@NullMarked
package dev.caravan.model.alloc;

import org.jspecify.annotations.NullMarked;
