package dev.caravan.cli.namespace;

import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.output.Terminal;
import dev.caravan.cli.output.Text;
import java.util.List;

final class NamespaceDelete extends ApiCommand {
    NamespaceDelete(Terminal terminal) {
        super(terminal, "<namespace>", "Deletes a namespace that is no longer in use.");
    }

    @Override
    protected int execute(List<String> arguments) {
        api().at("/v1/namespace/{}", arguments.getFirst()).delete();
        terminal.println("Successfully deleted namespace " + Text.quote(arguments.getFirst()) + "!");
        return 0;
    }
}
