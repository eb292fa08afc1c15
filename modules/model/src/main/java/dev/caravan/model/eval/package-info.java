/** Evaluations, and the settings of the scheduler that works them off. */
@NullMarked
package dev.caravan.model.eval;

import org.jspecify.annotations.NullMarked;
