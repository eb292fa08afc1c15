/** The records that describe a cluster, with their defaults, validation, diff and encodings. */
@NullMarked
package dev.caravan.model;

import org.jspecify.annotations.NullMarked;
