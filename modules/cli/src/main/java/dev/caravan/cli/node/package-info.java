/** The commands about nodes and their pools. */
@NullMarked
package dev.caravan.cli.node;

import org.jspecify.annotations.NullMarked;
