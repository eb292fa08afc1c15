/** Requests, replies and the table of routes, and the two ways in which they travel: HTTP, and tunnels between agents. */
@NullMarked
package dev.caravan.api.http;

import org.jspecify.annotations.NullMarked;
