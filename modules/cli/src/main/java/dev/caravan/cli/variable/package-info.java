/** The commands about variables and their locks. */
@NullMarked
package dev.caravan.cli.variable;

import org.jspecify.annotations.NullMarked;
