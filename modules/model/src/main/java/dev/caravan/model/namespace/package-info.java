/** The namespaces that keep teams' jobs and variables apart. */
@NullMarked
package dev.caravan.model.namespace;

import org.jspecify.annotations.NullMarked;
