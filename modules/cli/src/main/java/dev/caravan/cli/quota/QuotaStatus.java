package dev.caravan.cli.quota;

import dev.caravan.cli.client.Response;
import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.DataFormat;
import dev.caravan.cli.output.Fields;
import dev.caravan.cli.output.Terminal;
import dev.caravan.model.quota.QuotaSpec;
import java.util.List;

final class QuotaStatus extends ApiCommand {
    private final DataFormat format = new DataFormat(options, terminal);

    QuotaStatus(Terminal terminal) {
        super(terminal, "<quota>", "Shows a quota's limits, and what is used of them in each region.");
    }

    @Override
    protected int execute(List<String> arguments) {
        Response found = QuotaList.find(api(), arguments.getFirst());
        if (format.isChosen()) return format.print(found.tree(), QuotaSpec.class);
        QuotaSpec quota = found.as(QuotaSpec.class);
        terminal.println(new Fields()
                .add("Name", quota.name())
                .add("Description", quota.description())
                .add("Limits", quota.limits().size()));
        QuotaReport report = new QuotaReport(api(), quota);
        report.show(terminal);
        return report.errors().isEmpty() ? 0 : 1;
    }
}
