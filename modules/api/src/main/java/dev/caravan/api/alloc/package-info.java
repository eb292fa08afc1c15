/** The routes about allocations that the servers answer. */
@NullMarked
package dev.caravan.api.alloc;

import org.jspecify.annotations.NullMarked;
