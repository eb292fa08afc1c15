/** What the drivers have in common whose tasks are children of the node's supervisor. */
@NullMarked
package dev.caravan.drivers.process;

import org.jspecify.annotations.NullMarked;
