/** The routes about evaluations. */
@NullMarked
package dev.caravan.api.eval;

import org.jspecify.annotations.NullMarked;
