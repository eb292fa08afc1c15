/** The routes about namespaces. */
@NullMarked
package dev.caravan.api.namespace;

import org.jspecify.annotations.NullMarked;
