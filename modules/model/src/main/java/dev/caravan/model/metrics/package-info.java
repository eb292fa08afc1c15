@NullMarked
package dev.caravan.model.metrics;

import org.jspecify.annotations.NullMarked;
