@NullMarked
package dev.caravan.api.audit;

import org.jspecify.annotations.NullMarked;
