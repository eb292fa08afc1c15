/** Decides whether an attribute's value meets a constraint or an affinity. */
@NullMarked
package dev.caravan.model.constraint;

import org.jspecify.annotations.NullMarked;
