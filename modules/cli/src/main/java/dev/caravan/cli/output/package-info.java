/** The terminal, and the layouts that scripts written for Nomad parse. */
@NullMarked
package dev.caravan.cli.output;

import org.jspecify.annotations.NullMarked;
