/** When a periodic job is due. */
@NullMarked
package dev.caravan.model.periodic;

import org.jspecify.annotations.NullMarked;
