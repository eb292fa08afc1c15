@NullMarked
package dev.caravan.api.monitor;

import org.jspecify.annotations.NullMarked;
