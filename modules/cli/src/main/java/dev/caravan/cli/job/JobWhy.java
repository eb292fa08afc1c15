package dev.caravan.cli.job;

import dev.caravan.cli.client.Response;
import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.DataFormat;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.output.Style;
import dev.caravan.cli.output.Table;
import dev.caravan.cli.output.Terminal;
import dev.caravan.cli.output.Text;
import dev.caravan.model.codec.WireNames;
import dev.caravan.model.view.JobDiagnosis;
import java.util.List;

final class JobWhy extends ApiCommand {
    private final Option<String> group = options.text("group", "name", "Explain only this group.");
    private final Option<String> node =
            options.text("node", "node", "Examine only this node, given by its name or the start of its ID.");
    private final DataFormat format = new DataFormat(options, terminal);

    JobWhy(Terminal terminal) {
        super(terminal, "<job>", """
                Says why a job's work is not running: what it waits for, the first rule that each set of nodes fails, and the
                smallest change that would make it fit. Changes nothing.""");
    }

    @Override
    protected int execute(List<String> arguments) {
        Response reply = FoundJob.find(api(), arguments.getFirst())
                .at("/why")
                .with("group", group.get())
                .with("node", node.get())
                .get();
        return format.printOne(reply, JobDiagnosis.class, this::show);
    }

    private void show(JobDiagnosis job) {
        terminal.println("Job " + Text.quote(job.jobId()) + " is " + WireNames.of(job.status()));
        list(job.reasons());
        job.groups().forEach(each -> show(each, job.nodesHidden()));
        if (job.nodesHidden()
                && job.groups().stream().anyMatch(each -> !each.nodes().isEmpty()))
            terminal.println("\nA token with node:read also sees the nodes, what they have free, and what would fit.");
    }

    private void show(JobDiagnosis.Group found, boolean nodesHidden) {
        String unplaced = found.unplaced() == 0 ? "" : ", " + found.unplaced() + " cannot be placed";
        terminal.println("\n" + terminal.paint(Style.BOLD, "Group " + Text.quote(found.name())) + ": " + found.running()
                + " running" + unplaced);
        list(found.reasons());
        if (found.nodes().isEmpty()) return;
        terminal.println("\n"
                + Table.<JobDiagnosis.NodeSet>of(found.nodes())
                        .column("Nodes", JobDiagnosis.NodeSet::count)
                        .columnIf(
                                !nodesHidden,
                                "Names",
                                set -> String.join(", ", set.names())
                                        + (set.count() > set.names().size() ? ", ..." : ""))
                        .column("First Rule That Fails", set -> set.rule().isEmpty() ? "none: it fits" : set.rule())
                        .column("Needed", set -> orDash(set.needed()))
                        .columnIf(!nodesHidden, "Found", set -> orDash(set.found())));
        if (!found.smallestChange().isEmpty()) terminal.println("\nSmallest change\n  " + found.smallestChange());
    }

    private void list(List<String> reasons) {
        reasons.forEach(reason -> terminal.println("  * " + reason));
    }

    private static String orDash(String text) {
        return text.isEmpty() ? "-" : text;
    }
}
