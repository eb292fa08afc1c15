package dev.caravan.model.metrics;

import java.util.List;
import java.util.Map;

/**
 * The reply of {@code /v1/metrics}.
 *
 * @param timestamp the start of the interval that counters and samples are of
 * @param points this and the precision gauges are always empty, but Nomad's clients expect them
 */
public record MetricsReport(
        String timestamp,
        List<Gauge> gauges,
        List<Gauge> precisionGauges,
        List<Gauge> points,
        List<Summed> counters,
        List<Summed> samples) {

    public record Gauge(String name, double value, Map<String, String> labels) {}

    /** @param rate the sum for each second */
    public record Summed(
            String name,
            long count,
            double rate,
            double sum,
            double min,
            double max,
            double mean,
            double stddev,
            Map<String, String> labels) {}
}
