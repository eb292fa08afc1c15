/** Evaluation of expressions, type expressions and dynamic blocks. */
@NullMarked
package dev.caravan.hcl.eval;

import org.jspecify.annotations.NullMarked;
