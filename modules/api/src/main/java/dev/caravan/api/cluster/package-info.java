@NullMarked
package dev.caravan.api.cluster;

import org.jspecify.annotations.NullMarked;
