/** The docker driver, which runs tasks as containers of a Docker engine. */
@NullMarked
package dev.caravan.drivers.docker;

import org.jspecify.annotations.NullMarked;
