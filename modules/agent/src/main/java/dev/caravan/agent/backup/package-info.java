@NullMarked
package dev.caravan.agent.backup;

import org.jspecify.annotations.NullMarked;
