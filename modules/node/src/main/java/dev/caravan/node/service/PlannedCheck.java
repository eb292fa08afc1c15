package dev.caravan.node.service;

import dev.caravan.model.job.Check;
import dev.caravan.model.job.CheckRestart;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A check with everything interpolated. An equal one need not be restarted when its allocation is updated.
 *
 * @param task empty for a group's service
 * @param restart null if failing restarts nothing
 * @param restarts the task that failing restarts; empty for all of them
 */
record PlannedCheck(
        String id,
        String serviceId,
        String group,
        String task,
        String service,
        Check check,
        String address,
        int port,
        @Nullable CheckRestart restart,
        String restarts) {

    boolean gatesHealth() {
        return !check.onUpdate().equals("ignore");
    }

    CheckResult result(String status, int statusCode, String output) {
        String mode = gatesHealth() ? "healthiness" : "readiness";
        return new CheckResult(
                id,
                mode,
                status,
                statusCode,
                output,
                Instant.now().getEpochSecond(),
                group,
                task,
                service,
                check.name());
    }
}
