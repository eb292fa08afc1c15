/** The agent's log: a small slf4j provider that writes lines as Nomad's users and log shippers expect them. */
@NullMarked
package dev.caravan.agent.logging;

import org.jspecify.annotations.NullMarked;
