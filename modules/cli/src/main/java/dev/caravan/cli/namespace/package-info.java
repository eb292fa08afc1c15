/** The commands about namespaces. */
@NullMarked
package dev.caravan.cli.namespace;

import org.jspecify.annotations.NullMarked;
