@NullMarked
package dev.caravan.agent.agent;

import org.jspecify.annotations.NullMarked;
