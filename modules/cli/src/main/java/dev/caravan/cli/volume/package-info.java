/** The commands about dynamic host volumes. */
@NullMarked
package dev.caravan.cli.volume;

import org.jspecify.annotations.NullMarked;
