/** The commands about the catalog of services. */
@NullMarked
package dev.caravan.cli.service;

import org.jspecify.annotations.NullMarked;
