/** The event stream. */
@NullMarked
package dev.caravan.api.event;

import org.jspecify.annotations.NullMarked;
