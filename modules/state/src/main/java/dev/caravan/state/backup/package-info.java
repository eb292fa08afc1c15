@NullMarked
package dev.caravan.state.backup;

import org.jspecify.annotations.NullMarked;
