/** The commands about deployments, and following one to its end. */
@NullMarked
package dev.caravan.cli.deployment;

import org.jspecify.annotations.NullMarked;
