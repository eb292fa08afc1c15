/** The functions of the Sprig library, which templates call with the prefix {@code sprig_}. */
@NullMarked
package dev.caravan.template.sprig;

import org.jspecify.annotations.NullMarked;
