/** The requests that bring a job from outside: admitting, registering, planning and dispatching it. */
@NullMarked
package dev.caravan.server.job;

import org.jspecify.annotations.NullMarked;
