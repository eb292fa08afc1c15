/** Reads and writes patterns, numbers, paths and addresses as Go does, since they end up in files of tasks. */
@NullMarked
package dev.caravan.text;

import org.jspecify.annotations.NullMarked;
