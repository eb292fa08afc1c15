/** What changed between two versions of a job, and whether that replaces allocations. */
@NullWhenEmpty
@NullMarked
package dev.caravan.model.diff;

import dev.caravan.model.codec.NullWhenEmpty;
import org.jspecify.annotations.NullMarked;
