/** Turns job files into the model. */
@NullMarked
package dev.caravan.jobspec;

import org.jspecify.annotations.NullMarked;
