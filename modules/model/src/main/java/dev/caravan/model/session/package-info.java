/** What a node and a server say to each other over the one stream that the node keeps open. */
@NullMarked
package dev.caravan.model.session;

import org.jspecify.annotations.NullMarked;
