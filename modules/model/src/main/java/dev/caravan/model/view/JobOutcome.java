package dev.caravan.model.view;

import dev.caravan.model.Id;
import dev.caravan.model.codec.OmitEmpty;
import dev.caravan.model.codec.UnixNanos;
import java.time.Instant;
import java.util.List;

/**
 * How a job's work has turned out, or how far it is.
 *
 * @param description one line for people
 * @param queuePosition of a queued child, from 1
 * @param queued how many of a parameterized job's children are queued
 * @param failures the latest allocations that failed or were cut off, rescheduled ones included, oldest first
 * @param createIndex the job's, which tells it from a later one of the same ID
 * @param workIndex the latest change to any of its allocations
 */
public record JobOutcome(
        String jobId,
        Status status,
        String description,
        @OmitEmpty int queuePosition,
        @OmitEmpty int queued,
        List<Failure> failures,
        @UnixNanos Instant submitTime,
        long createIndex,
        long workIndex) {

    public enum Status {
        /** It waits for its parent's {@code max_running}. */
        QUEUED,
        PENDING,
        RUNNING,
        /** A periodic or parameterized job, which has no work of its own. */
        LAUNCHING,
        /** All of a batch job's work has succeeded. */
        COMPLETE,
        /** A service or system job is rolled out. */
        HEALTHY,
        FAILED,
        /** It was stopped, or another version took the place of a rollout. */
        STOPPED;

        public boolean isFinal() {
            return this == COMPLETE || this == HEALTHY || this == FAILED || this == STOPPED;
        }
    }

    public record Failure(Id allocId, String name, String nodeName, String reason) {}
}
