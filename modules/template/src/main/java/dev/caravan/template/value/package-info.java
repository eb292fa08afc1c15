/** The values that templates work on, and how Go prints and compares them. */
@NullMarked
package dev.caravan.template.value;

import org.jspecify.annotations.NullMarked;
