package dev.caravan.cli.node;

import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.DataFormat;
import dev.caravan.cli.command.Paging;
import dev.caravan.cli.command.Verbose;
import dev.caravan.cli.output.Terminal;
import dev.caravan.model.node.NodePool;
import dev.caravan.model.view.NodeStub;
import java.util.List;

final class PoolNodes extends ApiCommand {
    private final Paging paging = new Paging(options, terminal);
    private final DataFormat format = new DataFormat(options, terminal);
    private final Verbose verbose = Verbose.declare(options);

    PoolNodes(Terminal terminal) {
        super(terminal, "<pool>", "Lists the nodes in a node pool.");
    }

    @Override
    protected int execute(List<String> arguments) {
        String pool = PoolList.find(api(), arguments.getFirst());
        return paging.print(
                api().at("/v1/node/pool/{}/nodes", pool),
                format,
                NodeStub.class,
                nodes -> Nodes.table(nodes, verbose, pool.equals(NodePool.ALL), false)
                        .orElse("No nodes"));
    }
}
