/** Variables: small secrets and settings, and locks on them. */
@NullMarked
package dev.caravan.model.variable;

import org.jspecify.annotations.NullMarked;
