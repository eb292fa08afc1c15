package dev.caravan.agent.telemetry;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Where labels become parts of a name, a collector's rules pick them out by their position, so it is Nomad's. */
final class LabelOrder {
    private static final List<String> ORDER = List.of(
            "node_id",
            "datacenter",
            "node_class",
            "node_pool",
            "node_status",
            "node_scheduling_eligibility",
            "cpu",
            "disk",
            "job",
            "task_group",
            "alloc_id",
            "task",
            "namespace");

    private LabelOrder() {}

    static Stream<String> valuesOf(Map<String, String> labels) {
        return labels.entrySet().stream()
                .sorted(Comparator.comparingInt(label -> rank(label.getKey())))
                .map(Map.Entry::getValue);
    }

    private static int rank(String label) {
        if (label.equals("host")) return Integer.MAX_VALUE;
        return ORDER.contains(label) ? ORDER.indexOf(label) : ORDER.size();
    }
}
