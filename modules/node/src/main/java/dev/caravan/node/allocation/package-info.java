/** Runs real allocations: carries out what the life cycle decides, stores it, and clears up. */
@NullMarked
package dev.caravan.node.allocation;

import org.jspecify.annotations.NullMarked;
