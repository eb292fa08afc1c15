package dev.caravan.model.job;

import dev.caravan.model.schema.Default;
import dev.caravan.model.schema.Range;
import java.time.Duration;

/**
 * Restarts a task whose check keeps failing.
 *
 * @param limit failures in a row that cause a restart; 0 for never
 * @param grace how long after a start failures are ignored
 */
public record CheckRestart(@Range int limit, @Default("1s") Duration grace, boolean ignoreWarnings) {}
