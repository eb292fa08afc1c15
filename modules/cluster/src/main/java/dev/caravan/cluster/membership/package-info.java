@NullMarked
package dev.caravan.cluster.membership;

import org.jspecify.annotations.NullMarked;
