/** A small client of the HTTP API that starts quickly. */
@NullMarked
package dev.caravan.cli.client;

import org.jspecify.annotations.NullMarked;
