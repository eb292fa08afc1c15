@NullMarked
package dev.caravan.node.vault;

import org.jspecify.annotations.NullMarked;
