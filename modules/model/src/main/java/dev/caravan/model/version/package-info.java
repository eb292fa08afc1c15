/** Jobs as the servers keep them: versions, status and summary. */
@NullMarked
package dev.caravan.model.version;

import org.jspecify.annotations.NullMarked;
