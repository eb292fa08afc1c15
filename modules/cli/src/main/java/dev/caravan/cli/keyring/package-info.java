@NullMarked
package dev.caravan.cli.keyring;

import org.jspecify.annotations.NullMarked;
