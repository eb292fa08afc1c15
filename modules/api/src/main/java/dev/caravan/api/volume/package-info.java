/** The routes about dynamic host volumes. */
@NullMarked
package dev.caravan.api.volume;

import org.jspecify.annotations.NullMarked;
