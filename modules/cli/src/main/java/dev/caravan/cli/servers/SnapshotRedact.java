package dev.caravan.cli.servers;

import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.output.Terminal;
import java.util.List;

final class SnapshotRedact extends ApiCommand {
    SnapshotRedact(Terminal terminal) {
        super(
                terminal,
                "<file>",
                "Removes the keys from a snapshot, in place. Its variables can never be read again, so work on a copy. ACL tokens stay in it.");
    }

    @Override
    protected int execute(List<String> arguments) {
        String name = arguments.getFirst();
        Snapshots.write(name, Snapshots.redacted(name, terminal.read(name)));
        terminal.println("Snapshot redacted");
        return 0;
    }
}
