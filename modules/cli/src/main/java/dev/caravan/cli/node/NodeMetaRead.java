package dev.caravan.cli.node;

import static java.util.Objects.requireNonNullElse;

import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.DataFormat;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.output.Fields;
import dev.caravan.cli.output.Style;
import dev.caravan.cli.output.Terminal;
import dev.caravan.model.Id;
import dev.caravan.model.codec.Json;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

final class NodeMetaRead extends ApiCommand {
    private record Metadata(
            Map<String, String> meta,
            Map<String, @Nullable String> dynamic,
            @Json("Static") Map<String, String> configured) {}

    private final Option<String> nodeId =
            options.text("node-id", "node", "Read this node in place of the agent's own.");
    private final DataFormat format = new DataFormat(options, terminal);

    NodeMetaRead(Terminal terminal) {
        super(
                terminal,
                "",
                "Shows a node's metadata: all that holds, what was set while it ran, and what its configuration says.");
    }

    @Override
    protected int execute(List<String> arguments) {
        Id node = nodeId.isGiven() ? Nodes.find(api(), nodeId.get()) : null;
        return format.printOne(
                api().at("/v1/client/metadata").with("node_id", node).get(), Metadata.class, metadata -> {
                    terminal.println(terminal.paint(Style.BOLD, "All Meta") + "\n" + Fields.of(metadata.meta()));
                    Map<String, String> dynamic = new TreeMap<>();
                    metadata.dynamic().forEach((key, value) -> dynamic.put(key, requireNonNullElse(value, "<unset>")));
                    terminal.section("Dynamic Meta", Fields.of(dynamic));
                    terminal.section("Static Meta", Fields.of(metadata.configured()));
                });
    }
}
