@NullMarked
package dev.caravan.cli.quota;

import org.jspecify.annotations.NullMarked;
