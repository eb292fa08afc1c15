@NullMarked
package dev.caravan.cli.tls;

import org.jspecify.annotations.NullMarked;
