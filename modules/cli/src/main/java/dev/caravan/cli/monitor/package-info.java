@NullMarked
package dev.caravan.cli.monitor;

import org.jspecify.annotations.NullMarked;
