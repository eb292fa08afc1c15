@NullMarked
package dev.caravan.api.identity;

import org.jspecify.annotations.NullMarked;
