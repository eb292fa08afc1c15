@NullMarked
package dev.caravan.node.dns;

import org.jspecify.annotations.NullMarked;
