package dev.caravan.cli.servers;

import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.output.Terminal;
import java.time.Instant;
import java.util.List;

final class SnapshotSave extends ApiCommand {
    private final Option<Boolean> stale =
            options.flag("stale", "Let the server that is asked answer, which needs no leader.");
    private final Option<Boolean> redact =
            options.flag("redact", "Leave out the keys, without which variables cannot be read.");

    SnapshotSave(Terminal terminal) {
        super(
                terminal,
                "[<file>]",
                "Saves the region's whole state, and checks the file. It holds every secret of the cluster.");
    }

    @Override
    protected int execute(List<String> arguments) {
        String name = arguments.isEmpty()
                ? "caravan-state-" + Instant.now().getEpochSecond() + ".snap"
                : arguments.getFirst();
        byte[] archive = api().at("/v1/operator/snapshot")
                .with("stale", stale.get())
                .get()
                .body();
        if (redact.get()) archive = Snapshots.redacted("the snapshot", archive);
        else Snapshots.open("the snapshot", archive);
        Snapshots.write(name, archive);
        terminal.println("State file written to " + name);
        return 0;
    }
}
