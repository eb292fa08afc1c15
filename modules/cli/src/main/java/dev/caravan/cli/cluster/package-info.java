/** The commands about agents, servers and the cluster as a whole. */
@NullMarked
package dev.caravan.cli.cluster;

import org.jspecify.annotations.NullMarked;
