/** The routes about variables and their locks. */
@NullMarked
package dev.caravan.api.variable;

import org.jspecify.annotations.NullMarked;
