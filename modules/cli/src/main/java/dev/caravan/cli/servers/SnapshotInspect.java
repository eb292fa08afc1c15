package dev.caravan.cli.servers;

import dev.caravan.agent.backup.SnapshotFile;
import dev.caravan.cli.command.Command;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.output.Fields;
import dev.caravan.cli.output.Table;
import dev.caravan.cli.output.Terminal;
import dev.caravan.cli.output.Text;
import dev.caravan.cli.output.Times;
import dev.caravan.model.codec.JsonCodec;
import java.util.List;

final class SnapshotInspect extends Command {
    private record Summary(SnapshotFile.Meta meta, List<SnapshotFile.Stat> stats) {}

    private final Option<Boolean> json = options.flag("json", "Print JSON.");

    SnapshotInspect(Terminal terminal) {
        super(
                terminal,
                "<file>",
                "Checks that a snapshot can be restored, and counts what is in it. It needs no agent.");
    }

    @Override
    protected int execute(List<String> arguments) {
        SnapshotFile snapshot = Snapshots.open(arguments.getFirst(), terminal.read(arguments.getFirst()));
        SnapshotFile.Meta meta = snapshot.meta();
        if (json.get()) {
            terminal.println(JsonCodec.writePretty(new Summary(meta, snapshot.stats())));
            return 0;
        }
        terminal.println(new Fields()
                .add("Created", Times.format(snapshot.created()))
                .add("ID", meta.id())
                .add("Size", Text.bytes(meta.size()))
                .add("Index", meta.index())
                .add("Term", meta.term())
                .add("Version", meta.version()));
        terminal.println("");
        terminal.println(Table.<SnapshotFile.Stat>of(snapshot.stats())
                .column("Type", SnapshotFile.Stat::name)
                .column("Count", SnapshotFile.Stat::count)
                .column("Size", stat -> Text.bytes(stat.sum())));
        return 0;
    }
}
