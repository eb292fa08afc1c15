package dev.caravan.cli.node;

import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.command.UsageException;
import dev.caravan.cli.output.Terminal;
import dev.caravan.model.view.NodeBodies;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

final class NodeMetaApply extends ApiCommand {
    private final Option<String> nodeId =
            options.text("node-id", "node", "Change this node in place of the agent's own.");
    private final Option<List<String>> unset = options.repeated("unset", "key,key", "Remove these keys.");

    NodeMetaApply(Terminal terminal) {
        super(terminal, "[<key=value>...]", "Changes a node's metadata while it runs. The change outlasts a restart.");
    }

    @Override
    protected int execute(List<String> arguments) {
        Map<String, @Nullable String> changes = new TreeMap<>();
        for (String keys : unset.get()) {
            for (String key : keys.split(",", -1)) {
                if (!key.isEmpty()) changes.put(key, null);
            }
        }
        for (String pair : arguments) {
            String[] parts = pair.split("=", 2);
            changes.put(parts[0], parts.length == 2 ? parts[1] : "");
        }
        if (changes.isEmpty()) throw new UsageException("Give -unset, or at least one key=value");
        String node = nodeId.isGiven() ? Nodes.find(api(), nodeId.get()).toString() : "";
        api().at("/v1/client/metadata").with("node_id", node).put(new NodeBodies.MetaChange(node, changes));
        return 0;
    }
}
