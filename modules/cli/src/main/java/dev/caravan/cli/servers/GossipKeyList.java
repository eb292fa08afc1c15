package dev.caravan.cli.servers;

import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.output.Terminal;
import dev.caravan.model.view.ServerBodies;
import java.util.List;

final class GossipKeyList extends ApiCommand {
    GossipKeyList(Terminal terminal) {
        super(terminal, "", "Lists the gossip keys that the servers of all regions hold.");
    }

    @Override
    protected int execute(List<String> arguments) {
        var census = api().at("/v1/agent/keyring/list").get(ServerBodies.GossipKeys.class);
        terminal.println("Key");
        census.keys().keySet().forEach(terminal::println);
        census.messages().forEach((server, failure) -> terminal.warn(server + " did not answer: " + failure));
        if (census.keys().values().stream().anyMatch(holders -> holders < census.numNodes()))
            terminal.warn("Not every server holds every key.");
        return 0;
    }
}
