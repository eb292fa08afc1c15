/** Reads the configuration, and wires server, node and API into one process. */
@NullMarked
package dev.caravan.agent;

import org.jspecify.annotations.NullMarked;
