@NullMarked
package dev.caravan.agent.consul;

import org.jspecify.annotations.NullMarked;
