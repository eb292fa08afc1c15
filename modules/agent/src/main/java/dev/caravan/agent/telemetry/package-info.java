@NullMarked
package dev.caravan.agent.telemetry;

import org.jspecify.annotations.NullMarked;
