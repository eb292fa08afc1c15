/** Waiting for the committed state to change: blocking queries, and the event stream. */
@NullMarked
package dev.caravan.server.watch;

import org.jspecify.annotations.NullMarked;
