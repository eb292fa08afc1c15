/** What only the leader does. Nothing here owns a thread or reads a clock, so a simulation can run all of it. */
@NullMarked
package dev.caravan.server.leader;

import org.jspecify.annotations.NullMarked;
