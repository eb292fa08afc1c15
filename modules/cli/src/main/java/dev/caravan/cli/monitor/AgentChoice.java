package dev.caravan.cli.monitor;

import dev.caravan.cli.client.ApiClient;
import dev.caravan.cli.client.Call;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.command.Options;
import dev.caravan.cli.node.Nodes;

/** The flags that pick another agent than the one that is asked. */
final class AgentChoice {
    private final Option<String> node;
    private final Option<String> server;

    AgentChoice(Options options) {
        node = options.text("node-id", "id", "The node, by its ID or the beginning of that.");
        server = options.text("server-id", "name", "The server, by its name or ID, or \"leader\".");
    }

    Call at(ApiClient api, String path) {
        node.excludes(server);
        return api.at(path)
                .with("server_id", server.get())
                .with("node_id", node.get().isEmpty() ? null : Nodes.find(api, node.get()));
    }
}
