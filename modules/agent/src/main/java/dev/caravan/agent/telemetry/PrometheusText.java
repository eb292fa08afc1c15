package dev.caravan.agent.telemetry;

import dev.caravan.model.metrics.Meters;
import dev.caravan.model.metrics.Reading;
import dev.caravan.model.metrics.Series;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Prometheus's text format. Timers are summaries, as Nomad's are. */
final class PrometheusText {
    private static final Pattern NOT_IN_NAMES = Pattern.compile("^[0-9]|[^A-Za-z0-9_]");
    private static final List<Double> QUANTILES = List.of(0.5, 0.9, 0.99);

    /** The lines of one name must stand together, below its type. */
    private final Map<String, StringBuilder> families = new TreeMap<>();

    private PrometheusText() {}

    static String of(Map<Series, Double> gauges, List<Reading> readings) {
        PrometheusText text = new PrometheusText();
        gauges.forEach((series, value) -> text.add("gauge", series, "", value));
        readings.forEach(text::add);
        return String.join("", text.families.values());
    }

    private void add(Reading reading) {
        Series series = reading.series();
        if (reading.kind() == Meters.Kind.COUNTER) {
            add("counter", series, "", reading.sum());
            return;
        }
        for (double quantile : QUANTILES) {
            Map<String, String> labels = new LinkedHashMap<>(series.labels());
            labels.put("quantile", String.valueOf(quantile));
            add("summary", new Series(series.name(), labels), "", reading.quantile(quantile));
        }
        add("summary", series, "_sum", reading.sum());
        add("summary", series, "_count", (double) reading.count());
    }

    private void add(String type, Series series, String suffix, double value) {
        String name = asName(series.name());
        StringBuilder lines = families.computeIfAbsent(
                name, _ -> new StringBuilder("# HELP %1$s %1$s\n# TYPE %1$s %2$s\n".formatted(name, type)));
        lines.append(name).append(suffix);
        if (!series.labels().isEmpty()) {
            lines.append(series.labels().entrySet().stream()
                    .map(label -> asName(label.getKey()) + "=\"" + escaped(label.getValue()) + "\"")
                    .collect(Collectors.joining(",", "{", "}")));
        }
        lines.append(' ')
                .append(Double.isNaN(value) ? "NaN" : Decimals.plain(value))
                .append('\n');
    }

    private static String asName(String text) {
        return NOT_IN_NAMES.matcher(text).replaceAll("_");
    }

    private static String escaped(String text) {
        return text.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n");
    }
}
