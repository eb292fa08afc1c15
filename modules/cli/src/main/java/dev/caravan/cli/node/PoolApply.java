package dev.caravan.cli.node;

import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.command.SpecFiles;
import dev.caravan.cli.output.CommandException;
import dev.caravan.cli.output.Terminal;
import dev.caravan.cli.output.Text;
import dev.caravan.hcl.source.Source;
import dev.caravan.jobspec.RecordBinder;
import dev.caravan.model.node.NodePool;
import dev.caravan.model.schema.Label;
import dev.caravan.model.schema.Required;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

final class PoolApply extends ApiCommand {
    private record PoolFile(@Required @Nullable Block nodePool) {}

    private record Block(
            @Label String name,
            String description,
            Map<String, String> meta,
            @Nullable Duration nodeIdentityTtl,
            NodePool.@Nullable SchedulerOverrides schedulerConfig) {}

    private final Option<Boolean> json = options.flag("json", "The file is JSON, as the API has it.");

    PoolApply(Terminal terminal) {
        super(
                terminal,
                "<path>",
                "Creates or updates the node pool that a file describes. The path may be \"-\" for standard input.");
    }

    static NodePool parseHcl(Source source) {
        Block block = RecordBinder.bind(PoolFile.class, source).nodePool();
        if (block == null) throw new CommandException(source.name() + " has no node_pool block");
        return new NodePool(
                block.name(),
                block.description(),
                block.meta(),
                block.nodeIdentityTtl(),
                block.schedulerConfig(),
                0,
                0);
    }

    @Override
    protected int execute(List<String> arguments) {
        Source source = SpecFiles.read(terminal, arguments.getFirst());
        NodePool pool = json.get() ? SpecFiles.parseJson(NodePool.class, source) : parseHcl(source);
        api().at("/v1/node/pools").put(pool);
        terminal.println("Successfully applied node pool " + Text.quote(pool.name()) + "!");
        return 0;
    }
}
