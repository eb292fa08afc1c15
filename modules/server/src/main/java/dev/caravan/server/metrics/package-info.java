@NullMarked
package dev.caravan.server.metrics;

import org.jspecify.annotations.NullMarked;
