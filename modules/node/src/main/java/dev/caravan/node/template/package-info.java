/** A task's templates and secrets: files and values that follow the cluster's state. */
@NullMarked
package dev.caravan.node.template;

import org.jspecify.annotations.NullMarked;
