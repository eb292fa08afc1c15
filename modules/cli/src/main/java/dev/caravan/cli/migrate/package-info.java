/** Checking and copying a Nomad cluster, through its API. */
@NullMarked
package dev.caravan.cli.migrate;

import org.jspecify.annotations.NullMarked;
