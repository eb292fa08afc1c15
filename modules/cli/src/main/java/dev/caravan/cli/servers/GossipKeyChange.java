package dev.caravan.cli.servers;

import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.output.Terminal;
import dev.caravan.cli.output.Text;
import dev.caravan.model.view.ServerBodies;
import java.util.List;

final class GossipKeyChange extends ApiCommand {
    private final String change;
    private final String done;

    GossipKeyChange(Terminal terminal, String change, String description, String done) {
        super(terminal, "<key>", description);
        this.change = change;
        this.done = done;
    }

    @Override
    protected int execute(List<String> arguments) {
        var census = api().at("/v1/agent/keyring/" + change)
                .put(new ServerBodies.GossipKey(arguments.getFirst()))
                .as(ServerBodies.GossipKeys.class);
        terminal.println("The key is " + done + " on " + Text.count(census.numNodes(), "server"));
        return 0;
    }
}
