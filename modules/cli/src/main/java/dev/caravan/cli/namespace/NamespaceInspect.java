package dev.caravan.cli.namespace;

import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.DataFormat;
import dev.caravan.cli.output.Terminal;
import dev.caravan.model.namespace.Namespace;
import java.util.List;

final class NamespaceInspect extends ApiCommand {
    private final DataFormat format = new DataFormat(options, terminal);

    NamespaceInspect(Terminal terminal) {
        super(terminal, "<namespace>", "Prints a namespace as JSON that \"namespace apply -json\" takes.");
    }

    @Override
    protected int execute(List<String> arguments) {
        return format.print(NamespaceList.find(api(), arguments.getFirst()).tree(), Namespace.class);
    }
}
