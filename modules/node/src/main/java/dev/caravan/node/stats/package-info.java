/** What the machine and its tasks use, measured when somebody asks. */
@NullMarked
package dev.caravan.node.stats;

import org.jspecify.annotations.NullMarked;
