@NullMarked
package dev.caravan.model.identity;

import org.jspecify.annotations.NullMarked;
