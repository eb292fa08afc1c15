@NullMarked
package dev.caravan.node.identity;

import org.jspecify.annotations.NullMarked;
