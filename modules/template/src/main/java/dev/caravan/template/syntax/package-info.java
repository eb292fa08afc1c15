/** The syntax of Go's templates. */
@NullMarked
package dev.caravan.template.syntax;

import org.jspecify.annotations.NullMarked;
