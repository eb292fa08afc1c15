/** The routes that a node answers, and the way to that node from any agent. */
@NullMarked
package dev.caravan.api.client;

import org.jspecify.annotations.NullMarked;
