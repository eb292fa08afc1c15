/** Go's template language and its helper functions. */
@NullMarked
package dev.caravan.template;

import org.jspecify.annotations.NullMarked;
