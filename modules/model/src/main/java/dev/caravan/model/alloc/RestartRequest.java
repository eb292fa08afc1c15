package dev.caravan.model.alloc;

import java.time.Instant;

/**
 * A node's request for a turn to restart an allocation's tasks, whose templates have changed. It stays in the reports
 * until the allocation is healthy again.
 *
 * @param since when it was first made, which names it and gives its place in the line
 * @param changedAt the latest change that it is for
 * @param maxParallel how many of the group's allocations may have a turn at once
 */
public record RestartRequest(Instant since, Instant changedAt, int maxParallel) {}
