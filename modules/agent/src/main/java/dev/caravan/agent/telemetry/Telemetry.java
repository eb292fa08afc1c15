package dev.caravan.agent.telemetry;

import dev.caravan.agent.config.TelemetrySection;
import dev.caravan.api.monitor.Metrics;
import dev.caravan.model.metrics.Aggregate;
import dev.caravan.model.metrics.Gauges;
import dev.caravan.model.metrics.Meters;
import dev.caravan.model.metrics.MetricsReport;
import dev.caravan.model.metrics.Reading;
import dev.caravan.model.metrics.Series;
import dev.caravan.node.LocalNode;
import dev.caravan.server.Server;
import dev.caravan.server.metrics.ServerGauges;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gathers the figures of an agent's parts, and publishes them. Without a sink, it does nothing until it is asked. */
public final class Telemetry implements Metrics, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Telemetry.class);
    private static final String PREFIX = "nomad.";
    private static final Comparator<Series> BY_NAME = Comparator.comparing(Series::name);

    private final TelemetrySection config;
    private final @Nullable Server server;
    private final @Nullable LocalNode node;
    private final List<Meters> meters = new ArrayList<>();
    private final List<StatsdSink> sinks;
    private final @Nullable Thread pusher;

    public Telemetry(TelemetrySection config, @Nullable Server server, @Nullable LocalNode node) {
        this.config = config;
        this.server = server;
        this.node = node;
        sinks = config.sinks().stream().map(StatsdSink::open).toList();
        if (server != null) meters.add(server.controls().meters());
        if (node != null) {
            meters.add(node.taskMetrics().meters());
            node.taskMetrics().labelWith(config.metaKeys());
        }
        meters.forEach(each -> each.configure(config.meters(), this::forward));
        pusher = sinks.isEmpty() ? null : Thread.ofVirtual().name("telemetry").start(this::pushGauges);
    }

    @Override
    public MetricsReport report() throws InterruptedException {
        long intervalMillis = config.meters().interval().toMillis();
        Instant start = Instant.ofEpochMilli((System.currentTimeMillis() / intervalMillis - 1) * intervalMillis);
        List<Reading> readings = readings();
        return new MetricsReport(
                DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss '+0000 UTC'", Locale.ROOT)
                        .format(start.atOffset(ZoneOffset.UTC)),
                gauges().entrySet().stream()
                        .sorted(Map.Entry.comparingByKey(BY_NAME))
                        .map(gauge -> new MetricsReport.Gauge(
                                gauge.getKey().name(),
                                gauge.getValue(),
                                gauge.getKey().labels()))
                        .toList(),
                List.of(),
                List.of(),
                summed(readings, Meters.Kind.COUNTER),
                summed(readings, Meters.Kind.SAMPLE));
    }

    @Override
    public Optional<String> forPrometheus() throws InterruptedException {
        return config.prometheus() ? Optional.of(PrometheusText.of(gauges(), readings())) : Optional.empty();
    }

    private List<MetricsReport.Summed> summed(List<Reading> readings, Meters.Kind kind) {
        double seconds = config.meters().interval().toMillis() / 1e3;
        List<MetricsReport.Summed> all = new ArrayList<>();
        for (Reading reading : readings) {
            Aggregate values = reading.lastInterval();
            if (reading.kind() != kind || values.count() == 0) continue;
            all.add(new MetricsReport.Summed(
                    reading.series().name(),
                    values.count(),
                    values.sum() / seconds,
                    values.sum(),
                    values.min(),
                    values.max(),
                    values.sum() / values.count(),
                    values.standardDeviation(),
                    reading.series().labels()));
        }
        return all;
    }

    private List<Reading> readings() {
        return meters.stream()
                .flatMap(each -> each.read().stream())
                .flatMap(own -> published(own.series())
                        .map(series -> new Reading(
                                series, own.kind(), own.count(), own.sum(), own.lastInterval(), own.recent()))
                        .stream())
                .sorted(Comparator.comparing(Reading::series, BY_NAME))
                .toList();
    }

    /** A series that is read twice, as a device with two mounts is, counts once. */
    private Map<Series, Double> gauges() throws InterruptedException {
        Map<Series, Double> all = new LinkedHashMap<>();
        Gauges gauges = (own, value) -> {
            if (Double.isFinite(value)) published(own).ifPresent(series -> all.put(series, value));
        };
        RuntimeGauges.read(gauges);
        if (server != null) ServerGauges.read(server, config.dispatchedSummaries(), config.quotaUtilization(), gauges);
        if (node != null) node.readGauges(config.nodeMetrics(), config.allocationMetrics(), gauges);
        return all;
    }

    /** The series as the world sees it, unless it is filtered out. */
    private Optional<Series> published(Series own) {
        String name = PREFIX + own.name();
        if (!config.publishes(name)) return Optional.empty();
        Map<String, String> labels = new TreeMap<>(own.labels());
        if (!config.host().isEmpty()) labels.put("host", config.host());
        return Optional.of(new Series(name, labels));
    }

    private void forward(Meters.Kind kind, Series own, double value) {
        if (sinks.isEmpty()) return;
        StatsdSink.Type type = kind == Meters.Kind.COUNTER ? StatsdSink.Type.COUNTER : StatsdSink.Type.TIMER;
        published(own).ifPresent(series -> sinks.forEach(sink -> sink.offer(type, series, value)));
    }

    private void pushGauges() {
        try {
            while (true) {
                Thread.sleep(config.pushInterval());
                try {
                    gauges().forEach((series, value) ->
                            sinks.forEach(sink -> sink.offer(StatsdSink.Type.GAUGE, series, value)));
                } catch (RuntimeException e) {
                    LOG.warn("cannot read the gauges", e);
                }
            }
        } catch (InterruptedException _) {
            // The agent is stopping.
        }
    }

    @Override
    public void close() {
        if (pusher != null) pusher.interrupt();
        sinks.forEach(StatsdSink::close);
    }
}
