/** Finds everything that is wrong, or unwise, in an admitted job. */
@NullMarked
package dev.caravan.model.validation;

import org.jspecify.annotations.NullMarked;
