/** Host volumes that are made through the API, not in a node's configuration. */
@NullMarked
package dev.caravan.model.volume;

import org.jspecify.annotations.NullMarked;
