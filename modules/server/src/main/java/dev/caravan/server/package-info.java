/** The leader's loops, and the requests that change the cluster. */
@NullMarked
package dev.caravan.server;

import org.jspecify.annotations.NullMarked;
