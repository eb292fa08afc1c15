/** Connections and message streams between agents. */
@NullMarked
package dev.caravan.protocol;

import org.jspecify.annotations.NullMarked;
