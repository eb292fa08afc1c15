/** The variables that a task gets, and the filling in of references to them. */
@NullMarked
package dev.caravan.node.environment;

import org.jspecify.annotations.NullMarked;
