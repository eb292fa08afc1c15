/** The routes about jobs. */
@NullMarked
package dev.caravan.api.job;

import org.jspecify.annotations.NullMarked;
