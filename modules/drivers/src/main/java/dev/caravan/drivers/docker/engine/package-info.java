/** A client of the Docker Engine API. */
@NullMarked
package dev.caravan.drivers.docker.engine;

import org.jspecify.annotations.NullMarked;
