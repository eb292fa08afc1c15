/** The raw_exec driver, which runs a program of the host with no isolation. */
@NullMarked
package dev.caravan.drivers.rawexec;

import org.jspecify.annotations.NullMarked;
