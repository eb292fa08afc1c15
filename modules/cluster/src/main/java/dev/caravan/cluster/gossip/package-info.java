@NullMarked
package dev.caravan.cluster.gossip;

import org.jspecify.annotations.NullMarked;
