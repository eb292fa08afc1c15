/** The HTTP routes over server and node. */
@NullMarked
package dev.caravan.api;

import org.jspecify.annotations.NullMarked;
