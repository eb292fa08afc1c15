@NullMarked
package dev.caravan.cli.setup;

import org.jspecify.annotations.NullMarked;
