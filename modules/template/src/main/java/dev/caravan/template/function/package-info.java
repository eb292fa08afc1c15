/** Go's built-in functions, and the helpers of consul-template. */
@NullMarked
package dev.caravan.template.function;

import org.jspecify.annotations.NullMarked;
