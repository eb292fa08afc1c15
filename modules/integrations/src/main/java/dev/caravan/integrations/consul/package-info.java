@NullMarked
package dev.caravan.integrations.consul;

import org.jspecify.annotations.NullMarked;
