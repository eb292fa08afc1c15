/** What a node says about itself: its identity, machine, drivers and metadata. */
@NullMarked
package dev.caravan.node.fingerprint;

import org.jspecify.annotations.NullMarked;
