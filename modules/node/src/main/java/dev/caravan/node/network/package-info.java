/** The network namespaces of allocations, and their attachment to the bridge or to a CNI network. */
@NullMarked
package dev.caravan.node.network;

import org.jspecify.annotations.NullMarked;
