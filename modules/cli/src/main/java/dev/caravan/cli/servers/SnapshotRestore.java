package dev.caravan.cli.servers;

import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.output.Terminal;
import java.util.List;

final class SnapshotRestore extends ApiCommand {
    SnapshotRestore(Terminal terminal) {
        super(
                terminal,
                "<file>",
                "Replaces the region's whole state with a snapshot's. The set of servers stays, and a damaged snapshot changes nothing.");
    }

    @Override
    protected int execute(List<String> arguments) {
        api().at("/v1/operator/snapshot").putBytes(terminal.read(arguments.getFirst()));
        terminal.println("Snapshot Restored");
        return 0;
    }
}
