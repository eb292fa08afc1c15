package dev.caravan.model.version;

import dev.caravan.model.job.Prerequisite;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * Keeps a job's current version from starting until the jobs that it comes after have got there.
 *
 * @param since when the version was submitted, from which the timeouts count
 * @param awaited those that have not got there yet
 * @param timedOut the wait was given up, and only submitting the job again renews it
 * @param description what it waits for, or why it gave up
 */
public record Hold(Instant since, List<Prerequisite> awaited, boolean timedOut, String description) {
    /** {@link Instant#MAX} if there is none. */
    public Instant deadlineFor(Prerequisite prerequisite) {
        Duration timeout = prerequisite.timeout();
        return timeout == null ? Instant.MAX : since.plus(timeout);
    }
}
