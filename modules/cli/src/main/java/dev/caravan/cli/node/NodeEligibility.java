package dev.caravan.cli.node;

import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.command.UsageException;
import dev.caravan.cli.output.Terminal;
import dev.caravan.model.Id;
import dev.caravan.model.codec.WireNames;
import dev.caravan.model.node.Node;
import dev.caravan.model.view.NodeBodies;
import java.util.List;

final class NodeEligibility extends ApiCommand {
    private final Option<Boolean> enable = options.flag("enable", "Let the node take new work.");
    private final Option<Boolean> disable = options.flag("disable", "Keep new work off the node.");
    private final Option<Boolean> self = options.flag("self", "Change the agent's own node.");

    NodeEligibility(Terminal terminal) {
        super(
                terminal,
                "[<node>]",
                "Says whether the scheduler may place allocations on a node. Those that it has stay.");
    }

    @Override
    protected int execute(List<String> arguments) {
        if (enable.get().equals(disable.get())) throw new UsageException("Give either -enable or -disable");
        Id id = Nodes.find(api(), self, arguments);
        Node.Eligibility eligibility = enable.get() ? Node.Eligibility.ELIGIBLE : Node.Eligibility.INELIGIBLE;
        api().at("/v1/node/{}/eligibility", id).put(new NodeBodies.Eligibility(eligibility));
        terminal.println(
                "Node \"" + id + "\" scheduling eligibility set: " + WireNames.of(eligibility) + " for scheduling");
        return 0;
    }
}
