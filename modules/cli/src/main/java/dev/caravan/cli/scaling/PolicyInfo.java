package dev.caravan.cli.scaling;

import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.DataFormat;
import dev.caravan.cli.command.Prefixes;
import dev.caravan.cli.command.Verbose;
import dev.caravan.cli.output.Fields;
import dev.caravan.cli.output.Terminal;
import dev.caravan.model.Id;
import dev.caravan.model.codec.JsonCodec;
import dev.caravan.model.job.Scaling;
import java.util.List;

final class PolicyInfo extends ApiCommand {
    private final DataFormat format = new DataFormat(options, terminal);
    private final Verbose verbose = Verbose.declare(options);

    PolicyInfo(Terminal terminal) {
        super(terminal, "<policy>", "Shows a scaling policy, with what it says to an autoscaler.");
    }

    @Override
    protected int execute(List<String> arguments) {
        Id id = Prefixes.resolve(
                "scaling policy",
                arguments.getFirst(),
                Prefixes.anywhere(api()).at("/v1/scaling/policies"),
                Scaling.class,
                policy -> Id.parse(policy.id()),
                found -> PolicyList.table(found, verbose));
        return format.printOne(api().at("/v1/scaling/policy/{}", id).get(), Scaling.class, policy -> {
            terminal.println(new Fields()
                    .add("ID", verbose.id(id))
                    .add("Enabled", policy.enabled())
                    .add("Target", PolicyList.target(policy))
                    .add("Min", policy.min())
                    .add("Max", policy.max()));
            terminal.section("Policy:", policy.policy().isEmpty() ? "<empty>" : JsonCodec.writePretty(policy.policy()));
        });
    }
}
