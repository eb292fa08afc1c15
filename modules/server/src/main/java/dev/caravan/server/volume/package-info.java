/** Creating, registering and deleting dynamic host volumes. */
@NullMarked
package dev.caravan.server.volume;

import org.jspecify.annotations.NullMarked;
