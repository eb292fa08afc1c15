@NullMarked
package dev.caravan.api.keyring;

import org.jspecify.annotations.NullMarked;
