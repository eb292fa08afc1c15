@NullMarked
package dev.caravan.api.quota;

import org.jspecify.annotations.NullMarked;
