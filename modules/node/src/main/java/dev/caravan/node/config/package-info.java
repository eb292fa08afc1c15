/** What an operator can set on a node. */
@NullMarked
package dev.caravan.node.config;

import org.jspecify.annotations.NullMarked;
