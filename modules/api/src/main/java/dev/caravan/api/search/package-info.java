/** Finding things by the start of their ID, or by a part of their name. */
@NullMarked
package dev.caravan.api.search;

import org.jspecify.annotations.NullMarked;
