/** The routes about nodes and node pools that the servers answer. */
@NullMarked
package dev.caravan.api.node;

import org.jspecify.annotations.NullMarked;
