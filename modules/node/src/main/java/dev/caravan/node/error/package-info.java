/** How a node refuses a request. */
@NullMarked
package dev.caravan.node.error;

import org.jspecify.annotations.NullMarked;
