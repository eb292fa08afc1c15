/** The server's end of each node's one stream: heartbeats and reports in, assignments and answers out. */
@NullMarked
package dev.caravan.server.session;

import org.jspecify.annotations.NullMarked;
