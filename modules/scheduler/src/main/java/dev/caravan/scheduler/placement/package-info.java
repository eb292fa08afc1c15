/** Where allocations go: a dense index of the nodes, and the search for the best one in it. */
@NullMarked
package dev.caravan.scheduler.placement;

import org.jspecify.annotations.NullMarked;
