/** The routes about deployments. */
@NullMarked
package dev.caravan.api.deployment;

import org.jspecify.annotations.NullMarked;
