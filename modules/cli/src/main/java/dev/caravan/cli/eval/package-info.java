/** The commands about evaluations, and following one until the scheduler is done. */
@NullMarked
package dev.caravan.cli.eval;

import org.jspecify.annotations.NullMarked;
