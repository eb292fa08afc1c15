/** Services with the provider "nomad". */
@NullMarked
package dev.caravan.model.service;

import org.jspecify.annotations.NullMarked;
