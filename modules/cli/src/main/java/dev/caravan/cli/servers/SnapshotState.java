package dev.caravan.cli.servers;

import dev.caravan.agent.backup.SnapshotFile;
import dev.caravan.cli.command.Command;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.command.UsageException;
import dev.caravan.cli.output.Terminal;
import dev.caravan.filter.FilterException;
import dev.caravan.model.codec.JsonCodec;
import java.util.List;

final class SnapshotState extends Command {
    private final Option<String> filter = options.text("filter", "expression", "Show only the rows that match.");

    SnapshotState(Terminal terminal) {
        super(
                terminal,
                "<file>",
                "Prints what a snapshot holds as JSON, without keys, secrets or the values of variables. It needs no agent.");
    }

    @Override
    protected int execute(List<String> arguments) {
        SnapshotFile snapshot = Snapshots.open(arguments.getFirst(), terminal.read(arguments.getFirst()));
        try {
            JsonCodec.writePretty(snapshot.rows(filter.get()), terminal.out());
        } catch (FilterException e) {
            throw new UsageException("Invalid filter: " + e.getMessage());
        }
        terminal.println("");
        return 0;
    }
}
