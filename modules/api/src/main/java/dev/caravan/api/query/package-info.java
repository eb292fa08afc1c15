/** What every read shares: consistency, blocking, filters and pages. */
@NullMarked
package dev.caravan.api.query;

import org.jspecify.annotations.NullMarked;
