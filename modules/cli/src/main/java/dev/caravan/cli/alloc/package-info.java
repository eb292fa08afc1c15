/** The commands about allocations, their logs and their files. */
@NullMarked
package dev.caravan.cli.alloc;

import org.jspecify.annotations.NullMarked;
