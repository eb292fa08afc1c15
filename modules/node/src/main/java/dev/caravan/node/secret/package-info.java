@NullMarked
package dev.caravan.node.secret;

import org.jspecify.annotations.NullMarked;
