package dev.caravan.model.job;

import dev.caravan.model.codec.Json;

/** What makes an allocation healthy during an update or a migration. */
public enum HealthCheck {
    CHECKS,
    @Json("task_states")
    TASK_STATES,
    MANUAL
}
