@NullMarked
package dev.caravan.benchmarks;

import org.jspecify.annotations.NullMarked;
