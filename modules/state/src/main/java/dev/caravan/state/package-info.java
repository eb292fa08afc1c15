/** The immutable cluster state, and the commands that change it. */
@NullMarked
package dev.caravan.state;

import org.jspecify.annotations.NullMarked;
