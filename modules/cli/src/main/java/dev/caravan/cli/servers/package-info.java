@NullMarked
package dev.caravan.cli.servers;

import org.jspecify.annotations.NullMarked;
