/** Turns state and an evaluation into a plan. */
@NullMarked
package dev.caravan.scheduler;

import org.jspecify.annotations.NullMarked;
