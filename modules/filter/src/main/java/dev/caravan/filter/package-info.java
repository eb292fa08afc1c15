/** The expression language of the filter query parameter. */
@NullMarked
package dev.caravan.filter;

import org.jspecify.annotations.NullMarked;
