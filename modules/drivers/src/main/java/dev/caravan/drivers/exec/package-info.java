/** The exec and java drivers, which run programs of the host in a sandbox. */
@NullMarked
package dev.caravan.drivers.exec;

import org.jspecify.annotations.NullMarked;
