/** The routes about the service catalog. */
@NullMarked
package dev.caravan.api.service;

import org.jspecify.annotations.NullMarked;
