package dev.caravan.model.job;

import dev.caravan.model.schema.Required;
import org.jspecify.annotations.Nullable;

/** The hours in which a task runs. */
public record Schedule(@Required @Nullable Cron cron) {
    /** When the task starts and stops each day. */
    public record Cron(@Required String start, @Required String end, String timezone) {}
}
