@NullMarked
package dev.caravan.protocol.protocol;

import org.jspecify.annotations.NullMarked;
