package dev.caravan.model.variable;

/**
 * A hold on a variable. Its durations are text such as "15s", as in Nomad's API.
 *
 * @param ttl how long it lasts without a renewal
 * @param lockDelay how long after that no one else can take it
 */
public record VariableLock(String id, String ttl, String lockDelay) {}
