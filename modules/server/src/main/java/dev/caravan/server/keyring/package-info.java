@NullMarked
package dev.caravan.server.keyring;

import org.jspecify.annotations.NullMarked;
