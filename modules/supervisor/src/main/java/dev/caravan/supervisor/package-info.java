/** The small process that is the parent of a node's tasks. */
@NullMarked
package dev.caravan.supervisor;

import org.jspecify.annotations.NullMarked;
