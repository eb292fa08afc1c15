@NullMarked
package dev.caravan.server.identity;

import org.jspecify.annotations.NullMarked;
