package dev.caravan.cli.servers;

import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.output.CommandException;
import dev.caravan.cli.output.Terminal;
import dev.caravan.model.view.ServerBodies;
import java.util.List;

final class ServerJoin extends ApiCommand {
    ServerJoin(Terminal terminal) {
        super(
                terminal,
                "<address>...",
                "Has a server gossip with others, at host[:port]; 4648 by default. Those of its own region form one cluster with it, and those of another a federation.");
    }

    @Override
    protected int execute(List<String> arguments) {
        var joined = api().at("/v1/agent/join").with("address", arguments).put().as(ServerBodies.Joined.class);
        if (joined.joined() == 0) throw new CommandException("Error joining: " + joined.error());
        terminal.println("Joined " + joined.joined() + " servers successfully");
        return 0;
    }
}
