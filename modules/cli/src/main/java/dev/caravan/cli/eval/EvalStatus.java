package dev.caravan.cli.eval;

import dev.caravan.cli.alloc.Allocations;
import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.DataFormat;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.command.UiFlag;
import dev.caravan.cli.command.Verbose;
import dev.caravan.cli.output.Fields;
import dev.caravan.cli.output.Table;
import dev.caravan.cli.output.Terminal;
import dev.caravan.model.Id;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.eval.PlanAnnotations.GroupUpdates;
import dev.caravan.model.view.AllocationStub;
import dev.caravan.model.view.ClusterBodies.EvaluationView;
import java.util.List;
import java.util.Map;

final class EvalStatus extends ApiCommand {
    private final UiFlag ui = uiFlag();
    private final Option<Boolean> monitor = options.flag("monitor", "Follow the evaluation until it ends.");
    private final DataFormat format = new DataFormat(options, terminal);
    private final Verbose verbose = Verbose.declare(options);

    EvalStatus(Terminal terminal) {
        super(terminal, "<evaluation>", "Shows what an evaluation placed, and why it could not place the rest.");
    }

    @Override
    protected int execute(List<String> arguments) {
        Id id = Evaluations.find(api(), arguments.getFirst());
        ui.open("evaluations?q=" + id);
        if (monitor.get()) return new EvalMonitor(api(), terminal, verbose).follow(id);
        return format.printOne(
                api().at("/v1/evaluation/{}", id).with("related", true).get(), EvaluationView.class, this::show);
    }

    private void show(EvaluationView view) {
        Evaluation evaluation = view.evaluation();
        terminal.println(summary(evaluation));
        if (!view.relatedEvals().isEmpty()) {
            terminal.section(
                    "Related Evaluations",
                    Table.<Evaluation>of(view.relatedEvals())
                            .column("ID", related -> verbose.id(related.id()))
                            .column("Priority", Evaluation::priority)
                            .column("Triggered By", Evaluation::triggeredBy)
                            .column("Node ID", related -> verbose.id(related.nodeId()))
                            .column("Status", Evaluation::status)
                            .column("Description", Evaluation::statusDescription));
        }
        if (evaluation.planAnnotations() != null
                && !evaluation.planAnnotations().groups().isEmpty()) {
            terminal.section(
                    "Plan Annotations", annotations(evaluation.planAnnotations().groups()));
        }
        List<AllocationStub> placed =
                api().at("/v1/evaluation/{}/allocations", evaluation.id()).list(AllocationStub.class);
        if (!placed.isEmpty()) terminal.section("Placed Allocations", Allocations.table(placed, verbose));
        if (!evaluation.failedGroups().isEmpty()) {
            terminal.section("Failed Placements", Evaluations.failures(evaluation.failedGroups()));
            if (evaluation.blockedEval() != null)
                terminal.println("\n" + Evaluations.waitsForRoom(evaluation.blockedEval(), verbose));
        }
    }

    private Fields summary(Evaluation evaluation) {
        String description = evaluation.statusDescription();
        return new Fields()
                .add("ID", verbose.id(evaluation.id()))
                .add("Create Time", verbose.age(evaluation.createTime()))
                .add("Modify Time", verbose.age(evaluation.modifyTime()))
                .add("Status", evaluation.status())
                .add("Status Description", description.isEmpty() ? evaluation.status() : description)
                .add("Type", evaluation.type())
                .add("TriggeredBy", evaluation.triggeredBy())
                .add("Job ID", evaluation.jobId())
                .add("Namespace", evaluation.namespace())
                .addIf(evaluation.nodeId() != null, "Node ID", verbose.id(evaluation.nodeId()))
                .add("Priority", evaluation.priority())
                .add("Placement Failures", Evaluations.hasFailures(evaluation))
                .addIf(evaluation.waitUntil() != null, "Wait Until", evaluation.waitUntil())
                .add("Previous Eval", verbose.id(evaluation.previousEval()))
                .add("Blocked Eval", verbose.id(evaluation.blockedEval()));
    }

    private static Table<Map.Entry<String, GroupUpdates>> annotations(Map<String, GroupUpdates> groups) {
        return Table.<Map.Entry<String, GroupUpdates>>of(groups.entrySet())
                .column("Task Group", Map.Entry::getKey)
                .column("Ignore", group -> group.getValue().ignore())
                .column("Place", group -> group.getValue().place())
                .column("Stop", group -> group.getValue().stop())
                .column("Migrate", group -> group.getValue().migrate())
                .column("InPlace", group -> group.getValue().inPlaceUpdate())
                .column("Destructive", group -> group.getValue().destructiveUpdate())
                .column("Canary", group -> group.getValue().canary())
                .column("Preemptions", group -> group.getValue().preemptions());
    }
}
