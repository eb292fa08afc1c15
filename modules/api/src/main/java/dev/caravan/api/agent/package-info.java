/** The routes about agents and the cluster that they form. */
@NullMarked
package dev.caravan.api.agent;

import org.jspecify.annotations.NullMarked;
