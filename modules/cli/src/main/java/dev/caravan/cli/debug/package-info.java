@NullMarked
package dev.caravan.cli.debug;

import org.jspecify.annotations.NullMarked;
