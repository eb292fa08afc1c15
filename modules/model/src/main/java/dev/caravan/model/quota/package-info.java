@NullMarked
package dev.caravan.model.quota;

import org.jspecify.annotations.NullMarked;
