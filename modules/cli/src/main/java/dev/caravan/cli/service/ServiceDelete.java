package dev.caravan.cli.service;

import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.output.Terminal;
import java.util.List;

final class ServiceDelete extends ApiCommand {
    ServiceDelete(Terminal terminal) {
        super(
                terminal,
                "<service> <id>",
                "Takes one instance out of the catalog. \"service info -verbose\" shows the IDs.");
    }

    @Override
    protected int execute(List<String> arguments) {
        api().at("/v1/service/{}/{}", arguments.getFirst(), arguments.getLast()).delete();
        terminal.println("Successfully deleted service registration");
        return 0;
    }
}
