/** The agent's configuration: Nomad's files and flags, merged, checked and typed. */
@NullMarked
package dev.caravan.agent.config;

import org.jspecify.annotations.NullMarked;
