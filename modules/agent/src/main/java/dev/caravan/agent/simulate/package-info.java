/** Pretend nodes, for sizing servers: they speak the real protocol, and run nothing. */
@NullMarked
package dev.caravan.agent.simulate;

import org.jspecify.annotations.NullMarked;
