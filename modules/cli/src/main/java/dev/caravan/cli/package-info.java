/** The commands, as a client of the HTTP API. */
@NullMarked
package dev.caravan.cli;

import org.jspecify.annotations.NullMarked;
