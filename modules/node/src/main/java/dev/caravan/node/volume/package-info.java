/** Dynamic host volumes on their node: the plugins that make them, and the record of them. */
@NullMarked
package dev.caravan.node.volume;

import org.jspecify.annotations.NullMarked;
