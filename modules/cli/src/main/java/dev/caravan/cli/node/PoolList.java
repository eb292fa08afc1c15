package dev.caravan.cli.node;

import dev.caravan.cli.client.ApiClient;
import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.DataFormat;
import dev.caravan.cli.command.Paging;
import dev.caravan.cli.command.Prefixes;
import dev.caravan.cli.output.Table;
import dev.caravan.cli.output.Terminal;
import dev.caravan.model.node.NodePool;
import java.util.List;

final class PoolList extends ApiCommand {
    private final Paging paging = new Paging(options, terminal);
    private final DataFormat format = new DataFormat(options, terminal);

    PoolList(Terminal terminal) {
        super(terminal, "", "Lists the node pools.");
    }

    /** The name of the pool that a prefix stands for. */
    static String find(ApiClient api, String prefix) {
        List<NodePool> matches = api.at("/v1/node/pools").with("prefix", prefix).list(NodePool.class);
        return Prefixes.byName("node pool", prefix, matches, NodePool::name, PoolList::table)
                .name();
    }

    private static String table(List<NodePool> pools) {
        return Table.<NodePool>of(pools)
                .column("Name", NodePool::name)
                .column("Description", NodePool::description)
                .orElse("No node pools found");
    }

    @Override
    protected int execute(List<String> arguments) {
        return paging.print(api().at("/v1/node/pools"), format, NodePool.class, PoolList::table);
    }
}
