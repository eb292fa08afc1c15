@NullMarked
package dev.caravan.cluster.disk;

import org.jspecify.annotations.NullMarked;
