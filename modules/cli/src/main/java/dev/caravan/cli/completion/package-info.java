@NullMarked
package dev.caravan.cli.completion;

import org.jspecify.annotations.NullMarked;
