package dev.caravan.cli.job;

import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.Verbose;
import dev.caravan.cli.output.Table;
import dev.caravan.cli.output.Terminal;
import dev.caravan.model.version.ScalingEvent;
import dev.caravan.model.view.JobBodies;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

final class JobScalingEvents extends ApiCommand {
    private record Row(String group, ScalingEvent event) {}

    private final Verbose verbose = Verbose.declare(options);

    JobScalingEvents(Terminal terminal) {
        super(terminal, "<job>", "Lists the changes of a job's counts, the latest first.");
    }

    @Override
    protected int execute(List<String> arguments) {
        List<Row> rows = new ArrayList<>();
        FoundJob.find(api(), arguments.getFirst())
                .at("/scale")
                .get(JobBodies.ScaleStatus.class)
                .taskGroups()
                .forEach((group, scale) -> scale.events().forEach(event -> rows.add(new Row(group, event))));
        rows.sort(Comparator.comparing((Row row) -> row.event().time()).reversed());
        terminal.println(Table.<Row>of(rows)
                .column("Task Group", Row::group)
                .column("Count", row -> row.event().count())
                .column("PrevCount", row -> row.event().previousCount())
                .columnIf(verbose.isOn(), "Error", row -> row.event().error())
                .columnIf(verbose.isOn(), "Message", row -> row.event().message())
                .columnIf(verbose.isOn(), "Eval ID", row -> row.event().evalId())
                .column("Date", row -> row.event().time())
                .orElse("No events found"));
        return 0;
    }
}
