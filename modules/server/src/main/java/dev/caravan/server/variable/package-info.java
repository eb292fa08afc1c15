/** Reading and writing variables, which are encrypted whenever they are not in a request or a reply. */
@NullMarked
package dev.caravan.server.variable;

import org.jspecify.annotations.NullMarked;
