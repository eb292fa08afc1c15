package dev.caravan.api.monitor;

import dev.caravan.model.metrics.MetricsReport;
import java.util.Optional;

/** An agent's figures, read when they are asked for. */
public interface Metrics {
    MetricsReport report() throws InterruptedException;

    /** In Prometheus's text format; empty unless the agent's configuration turns that on. */
    Optional<String> forPrometheus() throws InterruptedException;
}
