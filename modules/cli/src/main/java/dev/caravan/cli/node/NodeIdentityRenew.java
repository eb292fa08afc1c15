package dev.caravan.cli.node;

import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.output.Terminal;
import java.util.List;

final class NodeIdentityRenew extends ApiCommand {
    NodeIdentityRenew(Terminal terminal) {
        super(terminal, "<node>", "Has a node get a new token, signed by the active root key.");
    }

    @Override
    protected int execute(List<String> arguments) {
        api().at("/v1/client/identity/renew")
                .with("node_id", Nodes.find(api(), arguments.getFirst()))
                .put();
        return 0;
    }
}
