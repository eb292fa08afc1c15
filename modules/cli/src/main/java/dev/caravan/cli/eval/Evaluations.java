package dev.caravan.cli.eval;

import dev.caravan.cli.client.ApiClient;
import dev.caravan.cli.client.Call;
import dev.caravan.cli.command.Prefixes;
import dev.caravan.cli.command.Verbose;
import dev.caravan.cli.output.Table;
import dev.caravan.cli.output.Text;
import dev.caravan.model.Id;
import dev.caravan.model.alloc.AllocMetric;
import dev.caravan.model.eval.Evaluation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** Finds evaluations, and puts them and their failures into words. */
public final class Evaluations {
    private Evaluations() {}

    static Id find(ApiClient api, String prefix) {
        Call list = Prefixes.anywhere(api).at("/v1/evaluations");
        return Prefixes.resolve(
                "evaluation", prefix, list, Evaluation.class, Evaluation::id, found -> table(found, Verbose.OFF));
    }

    static Table<Evaluation> table(List<Evaluation> evaluations, Verbose verbose) {
        return Table.<Evaluation>of(evaluations)
                .column("ID", evaluation -> verbose.id(evaluation.id()))
                .column("Priority", Evaluation::priority)
                .column("Triggered By", Evaluation::triggeredBy)
                .column("Job ID", Evaluation::jobId)
                .column("Namespace", Evaluation::namespace)
                .column("Node ID", evaluation -> verbose.id(evaluation.nodeId()))
                .column("Status", Evaluation::status)
                .column("Placement Failures", Evaluations::hasFailures);
    }

    public static String hasFailures(Evaluation evaluation) {
        if (evaluation.status() == Evaluation.Status.BLOCKED) return "N/A - In Progress";
        return String.valueOf(!evaluation.failedGroups().isEmpty());
    }

    /** Each group that could not be placed, with the reasons under it. */
    public static String failures(Map<String, AllocMetric> failedGroups) {
        StringJoiner text = new StringJoiner("\n");
        failedGroups.forEach((group, metric) -> {
            String count = Text.count(metric.coalescedFailures() + 1L, "allocation");
            text.add("Task Group \"" + group + "\" (failed to place " + count + "):");
            reasons(metric).forEach(text::add);
        });
        return text.toString();
    }

    /** Why nodes were passed over, as the lines of a list. */
    public static List<String> reasons(AllocMetric metric) {
        List<String> reasons = new ArrayList<>();
        if (metric.nodesEvaluated() == 0) reasons.add("No nodes were eligible for evaluation");
        metric.nodesAvailable().forEach((datacenter, count) -> {
            if (count == 0) reasons.add("No nodes are available in datacenter \"" + datacenter + "\"");
        });
        metric.classFiltered().forEach((name, count) -> reasons.add(excluded("Class", name, count)));
        metric.constraintFiltered().forEach((name, count) -> reasons.add(excluded("Constraint", name, count)));
        if (metric.nodesExhausted() > 0) reasons.add("Resources exhausted on " + metric.nodesExhausted() + " nodes");
        metric.classExhausted().forEach((name, count) -> reasons.add(exhausted("Class", name, count)));
        metric.dimensionExhausted().forEach((name, count) -> reasons.add(exhausted("Dimension", name, count)));
        metric.quotaExhausted().forEach(limit -> reasons.add("Quota limit hit \"" + limit + "\""));
        if (!metric.gang().isEmpty()) reasons.add(metric.gang());
        return reasons.stream().map(reason -> "  * " + reason).toList();
    }

    private static String excluded(String kind, String name, int count) {
        return kind + " \"" + name + "\": " + count + " nodes excluded by filter";
    }

    private static String exhausted(String kind, String name, int count) {
        return kind + " \"" + name + "\" exhausted on " + count + " nodes";
    }

    static String waitsForRoom(Id blocked, Verbose verbose) {
        return "Evaluation " + verbose.quoted(blocked) + " waiting for additional capacity to place remainder";
    }
}
