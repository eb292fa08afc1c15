/** The driver interface, and the drivers that run tasks. */
@NullMarked
package dev.caravan.drivers;

import org.jspecify.annotations.NullMarked;
