@NullMarked
package dev.caravan.integrations.vault;

import org.jspecify.annotations.NullMarked;
