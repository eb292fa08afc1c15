@NullMarked
package dev.caravan.tls;

import org.jspecify.annotations.NullMarked;
