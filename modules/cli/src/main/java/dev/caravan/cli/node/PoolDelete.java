package dev.caravan.cli.node;

import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.output.Terminal;
import dev.caravan.cli.output.Text;
import java.util.List;

final class PoolDelete extends ApiCommand {
    PoolDelete(Terminal terminal) {
        super(terminal, "<pool>", "Deletes a node pool that has no nodes and no jobs that still run.");
    }

    @Override
    protected int execute(List<String> arguments) {
        api().at("/v1/node/pool/{}", arguments.getFirst()).delete();
        terminal.println("Successfully deleted node pool " + Text.quote(arguments.getFirst()) + "!");
        return 0;
    }
}
