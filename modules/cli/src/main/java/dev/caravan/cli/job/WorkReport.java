package dev.caravan.cli.job;

import static java.util.Objects.requireNonNull;

import dev.caravan.cli.alloc.Allocations;
import dev.caravan.cli.command.Verbose;
import dev.caravan.cli.deployment.Deployments;
import dev.caravan.cli.eval.Evaluations;
import dev.caravan.cli.output.Fields;
import dev.caravan.cli.output.Table;
import dev.caravan.cli.output.Terminal;
import dev.caravan.cli.output.Text;
import dev.caravan.cli.output.Times;
import dev.caravan.model.Id;
import dev.caravan.model.deployment.Deployment;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.version.JobSummary;
import dev.caravan.model.view.AllocationStub;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** The part of {@code job status} that is about a job's allocations, evaluations and latest deployment. */
record WorkReport(FoundJob found, Terminal terminal, Verbose verbose) {
    /** @param allAllocs also those of earlier jobs that had this ID */
    void print(boolean withEvaluations, boolean allAllocs) {
        terminal.section("Summary", groups(found.at("/summary").get(JobSummary.class)));
        List<Evaluation> evaluations = found.at("/evaluations").list(Evaluation.class).stream()
                .sorted(Comparator.comparingLong(Evaluation::createIndex).reversed())
                .toList();
        List<AllocationStub> allocations =
                found.at("/allocations").with("all", allAllocs).list(AllocationStub.class);
        if (withEvaluations || verbose.isOn()) {
            terminal.section(
                    "Evaluations",
                    Table.<Evaluation>of(evaluations)
                            .column("ID", evaluation -> verbose.id(evaluation.id()))
                            .column("Priority", Evaluation::priority)
                            .column("Triggered By", Evaluation::triggeredBy)
                            .column("Status", Evaluation::status)
                            .column("Placement Failures", Evaluations::hasFailures));
        }
        showPlacementFailure(evaluations);
        showReschedules(allocations, evaluations);
        found.at("/deployment")
                .find(Deployment.class)
                .ifPresent(deployment -> terminal.section(
                        "Latest Deployment",
                        new Fields()
                                        .add("ID", verbose.id(deployment.id()))
                                        .add("Status", deployment.status())
                                        .add("Description", deployment.statusDescription())
                                + Deployments.groups(deployment, terminal)));
        terminal.section("Allocations", Allocations.table(allocations, verbose));
    }

    private static Object groups(JobSummary summary) {
        return Table.<Map.Entry<String, JobSummary.Group>>of(summary.summary().entrySet())
                .column("Task Group", Map.Entry::getKey)
                .column("Queued", group -> group.getValue().queued())
                .column("Starting", group -> group.getValue().starting())
                .column("Running", group -> group.getValue().running())
                .column("Failed", group -> group.getValue().failed())
                .column("Complete", group -> group.getValue().complete())
                .column("Lost", group -> group.getValue().lost())
                .column("Unknown", group -> group.getValue().unknown());
    }

    /** A failure matters only while an evaluation still waits for room. */
    private void showPlacementFailure(List<Evaluation> latestFirst) {
        if (latestFirst.stream().noneMatch(evaluation -> evaluation.status() == Evaluation.Status.BLOCKED)) return;
        latestFirst.stream()
                .filter(evaluation -> !evaluation.failedGroups().isEmpty())
                .findFirst()
                .ifPresent(failed -> {
                    StringJoiner text = new StringJoiner("\n\n");
                    failed.failedGroups()
                            .forEach((group, metric) -> text.add("Task Group " + Text.quote(group) + ":\n"
                                    + String.join("\n", Evaluations.reasons(metric))));
                    terminal.section("Placement Failure", text);
                });
    }

    private void showReschedules(List<AllocationStub> allocations, List<Evaluation> evaluations) {
        Map<Id, String> groupByEval = new HashMap<>();
        for (AllocationStub allocation : allocations) {
            if (allocation.followupEvalId() != null)
                groupByEval.put(allocation.followupEvalId(), allocation.taskGroup());
        }
        List<Evaluation> waiting = evaluations.stream()
                .filter(evaluation -> evaluation.isOpen()
                        && evaluation.waitUntil() != null
                        && groupByEval.containsKey(evaluation.id()))
                .toList();
        if (waiting.isEmpty()) return;
        terminal.section(
                "Future Rescheduling Attempts",
                Table.<Evaluation>of(waiting)
                        .column("Task Group", evaluation -> groupByEval.get(evaluation.id()))
                        .column("Eval ID", evaluation -> verbose.id(evaluation.id()))
                        .column("Eval Time", evaluation -> Times.relative(requireNonNull(evaluation.waitUntil()))));
    }
}
