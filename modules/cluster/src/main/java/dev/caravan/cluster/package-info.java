/** The replicated log. */
@NullMarked
package dev.caravan.cluster;

import org.jspecify.annotations.NullMarked;
