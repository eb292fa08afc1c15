package dev.caravan.cli.node;

import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.DataFormat;
import dev.caravan.cli.output.Fields;
import dev.caravan.cli.output.Terminal;
import dev.caravan.model.node.NodePool;
import java.util.List;

final class PoolInfo extends ApiCommand {
    private final DataFormat format = new DataFormat(options, terminal);

    PoolInfo(Terminal terminal) {
        super(terminal, "<pool>", "Shows a node pool.");
    }

    @Override
    protected int execute(List<String> arguments) {
        return format.printOne(
                api().at("/v1/node/pool/{}", PoolList.find(api(), arguments.getFirst()))
                        .get(),
                NodePool.class,
                this::show);
    }

    private void show(NodePool pool) {
        terminal.println(new Fields()
                .add("Name", pool.name())
                .add("Description", pool.description())
                .add("Node Identity TTL", pool.nodeIdentityTtl()));
        terminal.section("Metadata", Fields.of(pool.meta()).orElse("No metadata"));
        NodePool.SchedulerOverrides scheduler = pool.schedulerConfiguration();
        terminal.section(
                "Scheduler Configuration",
                scheduler == null
                        ? "No scheduler configuration"
                        : new Fields()
                                .add("Scheduler Algorithm", scheduler.schedulerAlgorithm())
                                .add("Memory Oversubscription Enabled", scheduler.memoryOversubscriptionEnabled()));
    }
}
