package dev.caravan.cli.cluster;

import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.output.Terminal;
import java.util.List;

/** Asks the servers to do something that takes no arguments and has no result. */
final class SystemChore extends ApiCommand {
    private final String route;

    SystemChore(Terminal terminal, String route, String description) {
        super(terminal, "", description);
        this.route = route;
    }

    @Override
    protected int execute(List<String> arguments) {
        api().at(route).put();
        return 0;
    }
}
