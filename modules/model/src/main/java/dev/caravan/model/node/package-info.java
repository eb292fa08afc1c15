/** The machines that run allocations. */
@NullMarked
package dev.caravan.model.node;

import org.jspecify.annotations.NullMarked;
