/** Source text, positions in it, and the errors that point at them. */
@NullMarked
package dev.caravan.hcl.source;

import org.jspecify.annotations.NullMarked;
