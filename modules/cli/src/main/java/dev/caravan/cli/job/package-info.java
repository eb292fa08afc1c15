/** The commands about jobs and their files. */
@NullMarked
package dev.caravan.cli.job;

import org.jspecify.annotations.NullMarked;
