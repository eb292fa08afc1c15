package dev.caravan.agent.config;

import dev.caravan.model.Durations;
import dev.caravan.model.metrics.Meters;
import dev.caravan.node.fingerprint.MachineFingerprint;
import dev.caravan.text.HostPort;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The {@code telemetry} block.
 *
 * @param host the label that every figure gets; empty for none
 * @param metaKeys the entries of a task's meta that become labels
 * @param prefixes whether the names that begin so are published; the longest that fits decides
 * @param pushInterval how often gauges go to the sinks
 */
public record TelemetrySection(
        String host,
        boolean prometheus,
        boolean nodeMetrics,
        boolean allocationMetrics,
        boolean dispatchedSummaries,
        boolean quotaUtilization,
        List<String> metaKeys,
        Map<String, Boolean> prefixes,
        Meters.Settings meters,
        Duration pushInterval,
        List<Sink> sinks) {

    public enum Protocol {
        STATSD,
        STATSITE,
        DATADOG
    }

    /** @param tags added to every figure, by DogStatsD alone */
    public record Sink(Protocol protocol, HostPort address, List<String> tags) {}

    private static final Duration SHORTEST_INTERVAL = Duration.ofMillis(1);
    private static final int STATSD_PORT = 8125;

    static TelemetrySection read(Settings block, String nodeName) {
        // They turn off figures that Caravan does not have.
        block.accept("disable_rpc_rate_metrics_labels", "disable_allocation_hook_metrics");

        String host = block.flag("use_node_name", false) ? nodeName : MachineFingerprint.hostname();
        List<String> metaKeys = block.list("allowed_metadata_keys_in_metrics");
        Meters.Settings meters = new Meters.Settings(
                interval(block, "in_memory_collection_interval", Meters.Settings.DEFAULT.interval()),
                interval(block, "in_memory_retention_period", Meters.Settings.DEFAULT.retention()));
        if (meters.interval().compareTo(meters.retention()) > 0)
            block.reject("in_memory_collection_interval", "must not be longer than in_memory_retention_period");
        return new TelemetrySection(
                block.flag("disable_hostname", false) ? "" : host,
                block.flag("prometheus_metrics", false),
                block.flag("publish_node_metrics", false),
                block.flag("publish_allocation_metrics", false),
                !block.flag("disable_dispatched_job_summary_metrics", false),
                !block.flag("disable_quota_utilization_metrics", false),
                block.flag("include_alloc_metadata_in_metrics", false) ? metaKeys : List.of(),
                prefixes(block),
                meters,
                interval(block, "collection_interval", Duration.ofSeconds(1)),
                sinks(block));
    }

    private static Duration interval(Settings block, String key, Duration fallback) {
        Duration interval = block.duration(key, fallback);
        if (interval.compareTo(SHORTEST_INTERVAL) < 0) block.reject(key, "must be at least 1ms");
        return interval;
    }

    private static Map<String, Boolean> prefixes(Settings block) {
        Map<String, Boolean> prefixes = new TreeMap<>(Map.of("", block.flag("filter_default", true)));
        for (String rule : block.list("prefix_filter")) {
            if (rule.startsWith("+") || rule.startsWith("-"))
                prefixes.merge(
                        rule.substring(1),
                        rule.startsWith("+"),
                        (earlier, later) -> rule.length() == 1 ? later : earlier && later);
            else if (!rule.isEmpty())
                block.reject("prefix_filter", "has \"" + rule + "\", which begins with neither + nor -");
        }
        return prefixes;
    }

    private static List<Sink> sinks(Settings block) {
        List<Sink> sinks = new ArrayList<>();
        List<String> tags = block.list("datadog_tags");
        for (Protocol protocol : Protocol.values()) {
            String key = protocol.name().toLowerCase(Locale.ROOT) + "_address";
            block.parsed(key, text -> Optional.of(HostPort.parse(text, STATSD_PORT)), Optional.<HostPort>empty())
                    .ifPresent(address ->
                            sinks.add(new Sink(protocol, address, protocol == Protocol.DATADOG ? tags : List.of())));
        }
        return sinks;
    }

    public boolean publishes(String name) {
        boolean allowed = true;
        // In their order, each prefix of a name comes after the shorter ones.
        for (Map.Entry<String, Boolean> rule : prefixes.entrySet()) {
            if (name.startsWith(rule.getKey())) allowed = rule.getValue();
        }
        return allowed;
    }

    Map<String, Object> describe() {
        Map<String, Object> all = new TreeMap<>();
        all.put("DisableHostname", host.isEmpty());
        all.put("PrometheusMetrics", prometheus);
        all.put("PublishNodeMetrics", nodeMetrics);
        all.put("PublishAllocationMetrics", allocationMetrics);
        all.put("DisableDispatchedJobSummaryMetrics", !dispatchedSummaries);
        all.put("DisableQuotaUtilizationMetrics", !quotaUtilization);
        all.put("CollectionInterval", Durations.format(pushInterval));
        all.put("InMemoryCollectionInterval", Durations.format(meters.interval()));
        all.put("InMemoryRetentionPeriod", Durations.format(meters.retention()));
        for (Sink sink : sinks) {
            String key = switch (sink.protocol()) {
                case STATSD -> "StatsdAddr";
                case STATSITE -> "StatsiteAddr";
                case DATADOG -> "DataDogAddr";
            };
            all.put(key, sink.address().toString());
        }
        return all;
    }
}
