package dev.caravan.cli.node;

import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.DataFormat;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.command.Paging;
import dev.caravan.cli.command.UiFlag;
import dev.caravan.cli.command.UsageException;
import dev.caravan.cli.command.Verbose;
import dev.caravan.cli.output.Terminal;
import dev.caravan.model.Id;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.node.Node;
import dev.caravan.model.view.NodeStub;
import java.util.List;
import java.util.stream.Collectors;

final class NodeStatus extends ApiCommand {
    private final UiFlag ui = uiFlag();
    private final Option<Boolean> self = options.flag("self", "Show the agent's own node.");
    private final Option<Boolean> brief = options.flag("short", "Leave out the node's events and resources.");
    private final Option<Boolean> stats = options.flag("stats", "Show in detail what the machine uses.");
    private final Option<Boolean> allocs =
            options.flag("allocs", "In the list, count each node's running allocations.");
    private final Option<Boolean> os = options.flag("os", "In the list, show each node's operating system.");
    private final Option<Boolean> quiet = options.flag("quiet", "List only the nodes' IDs.");
    private final Paging paging = new Paging(options, terminal);
    private final DataFormat format = new DataFormat(options, terminal);
    private final Verbose verbose = Verbose.declare(options);

    NodeStatus(Terminal terminal) {
        super(
                terminal,
                "[<node>]",
                "Shows a node with its resources and allocations. With no argument, lists the nodes.");
    }

    @Override
    protected int execute(List<String> arguments) {
        if (quiet.get() && (verbose.isOn() || format.isChosen()))
            throw new UsageException("-quiet cannot be used with -verbose, -json or -t");
        if (arguments.isEmpty() && !self.get()) {
            ui.open("clients");
            return paging.print(api().at("/v1/nodes").with("os", os.get()), format, NodeStub.class, this::list);
        }
        Id id = Nodes.find(api(), self, arguments);
        ui.open("clients/" + id);
        return format.printOne(
                api().at("/v1/node/{}", id).get(),
                Node.class,
                node -> new NodeReport(api(), terminal, verbose, node).print(brief.get(), stats.get()));
    }

    private String list(List<NodeStub> nodes) {
        if (quiet.get()) return nodes.stream().map(node -> node.id().toString()).collect(Collectors.joining("\n"));
        return Nodes.table(nodes, verbose, true, os.get())
                .columnIf(
                        allocs.get(),
                        "Running Allocs",
                        node -> Nodes.allocations(api(), node.id()).stream()
                                .filter(allocation -> allocation.stub().clientStatus() == ClientStatus.RUNNING)
                                .count())
                .orElse("No nodes registered");
    }
}
