/** The commands about scaling policies. */
@NullMarked
package dev.caravan.cli.scaling;

import org.jspecify.annotations.NullMarked;
