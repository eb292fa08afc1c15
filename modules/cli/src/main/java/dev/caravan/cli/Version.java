package dev.caravan.cli;

import dev.caravan.cli.command.Command;
import dev.caravan.cli.output.Terminal;
import dev.caravan.model.Release;
import java.util.List;

final class Version extends Command {
    Version(Terminal terminal) {
        super(terminal, "", "Prints Caravan's version, and the version of Nomad that it stands in for.");
    }

    @Override
    protected int execute(List<String> arguments) {
        terminal.println("Caravan v" + Release.VERSION + " (compatible with Nomad " + Release.NOMAD_VERSION + ")");
        return 0;
    }
}
