/** The functions that expressions may call. */
@NullMarked
package dev.caravan.hcl.function;

import org.jspecify.annotations.NullMarked;
