package dev.caravan.cli.cluster;

import dev.caravan.agent.backup.ClientFolder;
import dev.caravan.cli.command.Command;
import dev.caravan.cli.output.CommandException;
import dev.caravan.cli.output.Terminal;
import dev.caravan.model.codec.JsonCodec;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

final class ClientState extends Command {
    ClientState(Terminal terminal) {
        super(
                terminal,
                "<data-dir>",
                "Prints what a client has stored of its allocations, as JSON. It needs no agent, and changes nothing.");
    }

    @Override
    protected int execute(List<String> arguments) {
        try {
            terminal.println(JsonCodec.writeString(
                    Map.of("Allocations", ClientFolder.allocationsIn(Path.of(arguments.getFirst())))));
            return 0;
        } catch (IOException e) {
            throw CommandException.cannot("read the client's state", e);
        }
    }
}
