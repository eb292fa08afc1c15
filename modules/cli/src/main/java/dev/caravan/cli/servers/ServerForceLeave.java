package dev.caravan.cli.servers;

import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.output.Terminal;
import java.util.List;

final class ServerForceLeave extends ApiCommand {
    private final Option<Boolean> prune = options.flag("prune", "Take it off the list of members too.");

    ServerForceLeave(Terminal terminal) {
        super(
                terminal,
                "<server>",
                "Declares that a failed server, named as in `server members`, has left, so that it loses its vote. One that is alive stays.");
    }

    @Override
    protected int execute(List<String> arguments) {
        api().at("/v1/agent/force-leave")
                .with("node", arguments.getFirst())
                .with("prune", prune.get())
                .put();
        return 0;
    }
}
