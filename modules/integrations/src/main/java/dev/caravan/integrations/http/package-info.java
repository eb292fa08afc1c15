@NullMarked
package dev.caravan.integrations.http;

import org.jspecify.annotations.NullMarked;
