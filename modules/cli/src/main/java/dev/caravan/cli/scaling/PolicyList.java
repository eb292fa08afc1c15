package dev.caravan.cli.scaling;

import dev.caravan.cli.client.Response;
import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.DataFormat;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.command.Verbose;
import dev.caravan.cli.output.Table;
import dev.caravan.cli.output.Terminal;
import dev.caravan.model.Id;
import dev.caravan.model.job.Scaling;
import java.util.List;
import java.util.stream.Stream;

final class PolicyList extends ApiCommand {
    private final Option<String> job = options.text("job", "id", "List only those of this job.");
    private final Option<String> type = options.text("type", "type", "List only those of this type.");
    private final DataFormat format = new DataFormat(options, terminal);
    private final Verbose verbose = Verbose.declare(options);

    PolicyList(Terminal terminal) {
        super(terminal, "", "Lists the scaling policies of all jobs.");
    }

    static String table(List<Scaling> policies, Verbose verbose) {
        return Table.<Scaling>of(policies)
                .column("ID", policy -> verbose.id(Id.parse(policy.id())))
                .column("Enabled", Scaling::enabled)
                .column("Type", Scaling::type)
                .column("Target", PolicyList::target)
                .orElse("No policies found");
    }

    static List<String> target(Scaling policy) {
        return Stream.of("Namespace", "Job", "Group", "Task")
                .filter(policy.target()::containsKey)
                .map(key -> key + ":" + policy.target().get(key))
                .toList();
    }

    @Override
    protected int execute(List<String> arguments) {
        Response reply = api().at("/v1/scaling/policies")
                .with("job", job.get())
                .with("type", type.get())
                .get();
        return format.printList(reply, Scaling.class, policies -> table(policies, verbose));
    }
}
