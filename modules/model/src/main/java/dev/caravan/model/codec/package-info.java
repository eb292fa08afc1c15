/** Turns records into JSON for the API and into Smile for storage and RPC, from their components alone. */
@NullMarked
package dev.caravan.model.codec;

import org.jspecify.annotations.NullMarked;
