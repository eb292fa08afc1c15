/** A node's half of its conversation with the servers. It knows nothing of real tasks. */
@NullMarked
package dev.caravan.node.session;

import org.jspecify.annotations.NullMarked;
