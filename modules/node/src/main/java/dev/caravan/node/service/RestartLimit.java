package dev.caravan.node.service;

import dev.caravan.model.job.CheckRestart;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Says when a check has failed for as long as its {@code check_restart} allows. Safe for any thread. */
final class RestartLimit {
    private final PlannedCheck planned;
    private Instant graceStart = Instant.now();
    private @Nullable Instant failingSince;

    RestartLimit(PlannedCheck planned) {
        this.planned = planned;
    }

    /** A task has started, so a check that would restart it gives it the grace period afresh. */
    synchronized void renewGrace(String task) {
        if (planned.restarts().isEmpty() || planned.restarts().equals(task)) graceStart = Instant.now();
    }

    /** The limit counts whole intervals of failure after the grace period. */
    void observe(boolean failing, Checks.Listener listener) {
        if (isReached(failing, Instant.now()))
            listener.unhealthy(
                    planned.restarts(),
                    "healthcheck: check \"" + planned.check().name() + "\" unhealthy");
    }

    private synchronized boolean isReached(boolean failing, Instant now) {
        CheckRestart restart = planned.restart();
        if (restart == null || restart.limit() == 0) return false;
        if (!failing || now.isBefore(graceStart.plus(restart.grace()))) {
            failingSince = null;
            return false;
        }
        if (failingSince == null) failingSince = now;
        if (now.isBefore(failingSince.plus(planned.check().interval().multipliedBy(restart.limit() - 1L))))
            return false;
        failingSince = null;
        graceStart = now;
        return true;
    }
}
