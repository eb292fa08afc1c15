/** Every way in which the state can change. A command's simple name and its components are part of the log's format. */
@NullMarked
package dev.caravan.state.command;

import org.jspecify.annotations.NullMarked;
