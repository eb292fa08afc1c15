@NullMarked
package dev.caravan.model.cluster;

import org.jspecify.annotations.NullMarked;
